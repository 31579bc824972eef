#pragma once

#include "app/formats/readers/slices/stack.hpp"
#include "app/formats/readers/tiff/time_stamps.hpp"

#include <QJsonDocument>
#include <QJsonObject>

namespace voxray {

/// What Micro-Manager says of an acquisition, however it stored the images.
struct AcquisitionSettings {
    QJsonObject summary;
    QJsonObject firstImage;
    QJsonDocument display;
    TimeStamps stamps;
    QJsonObject lastSlice; ///< of the first channel and timepoint

    QStringList channelNames() const;
};

/// Version 1.4 writes some numbers as text. 0 if it is none.
double acquisitionNumber(const QJsonValue& json);

/// Those that lie in the file's folder. Empty if there are none.
QJsonDocument displaySettingsBeside(const StorePath& path);

/// For a file of one image, from the metadata.txt beside it. Nothing if there is none.
std::optional<AcquisitionSettings> acquisitionSettingsBeside(const StorePath& path);

struct AcquiredChannel {
    qsizetype index = -1; ///< in the summary's lists, if known
    QString name;         ///< if known
};

/// Nothing unless the file is named like one of Micro-Manager's single images.
std::optional<AcquiredChannel> acquiredChannelOf(const QString& path);

/// Gives the stack its spacing, position, time step and channels.
void describeAcquisition(const AcquisitionSettings& settings, const std::vector<AcquiredChannel>& channels,
                         Stack& stack);

} // namespace voxray
