#include "app/project/settings/input_settings.hpp"

#include "app/project/settings/declare.hpp"

namespace voxray {

const Settings<OpenOptions>& inputSettings() {
    using Of = Declare<OpenOptions>;
    static const Settings<OpenOptions> all{
        Of::member(PART(series), {.name = "series",
                                  .bounds = {1, 1e6},
                                  .help = "which of several volumes in a folder or file, from 1",
                                  .otherwise = "the largest"}),
        Of::member(PART(spacing), {.name = "spacing",
                                   .type = SettingType::Spacing,
                                   .bounds = lengthBounds,
                                   .help = "correct the file's voxel spacing; one number stands for all three"}),
        Of::member(
            PART(unit),
            {.name = "unit",
             .type = SettingType::Text,
             .valueName = "NAME",
             .help = "correct the unit of that spacing, such as mm or um"},
            [](const std::optional<std::string>& unit) { return unit ? QString::fromStdString(*unit) : QJsonValue(); },
            [](const QJsonValue& value) { return unitFrom(stringFromJson(value)); }),
        Of::member(PART(raw.size), {.name = "raw-size",
                                    .valueName = "XxYxZ",
                                    .bounds = {1, 1e9},
                                    .help = "read the file as raw voxels of this size"}),
        Of::member(PART(raw.type),
                   {.name = "raw-type", .valueName = "TYPE", .help = "their type, such as uint8, int16 or float32"},
                   jsonOfType, typeFromJson),
        Of::member(PART(raw.spacing), {.name = "raw-spacing",
                                       .type = SettingType::Spacing,
                                       .bounds = lengthBounds,
                                       .help = "their spacing",
                                       .otherwise = "1,1,1"}),
        Of::member(PART(raw.bigEndian), {.name = "raw-endian",
                                         .choices = {"little", "big"},
                                         .help = "their byte order: %1",
                                         .otherwise = "little"}),
        Of::member(PART(raw.headerBytes), {.name = "raw-offset",
                                           .valueName = "BYTES",
                                           .bounds = {0, 1e15},
                                           .help = "the length of a header to skip",
                                           .otherwise = "0"})};
    return all;
}

} // namespace voxray
