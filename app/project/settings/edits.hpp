#pragma once

#include "app/project/settings/setting.hpp"

namespace voxray {

/// A value for one of a project's settings, or of its layers'.
struct Edit {
    const Declaration* setting = nullptr;
    /// `mayChangeKinds` while the layers' kinds are only guessed.
    std::function<void(Project& project, bool mayChangeKinds)> apply;
};

// The setting must outlive the edit. These throw `UsageError` for a value that no project could take, so that it is
// found before any volume is read.

Edit editOf(const Setting<Project>& setting, const QJsonValue& value);

/// For the layer of that number, from 1. Without one it is for all of the setting's kind, or for all if there are none.
Edit editOf(const Setting<Layer>& setting, const QJsonValue& value, std::optional<std::size_t> layer = {});

/// In their order. Throws `SettingError`.
void applyEdits(Project& project, std::span<const Edit> edits, bool areKindsGuessed);

bool decides(std::span<const Edit> edits, Chosen what);

} // namespace voxray
