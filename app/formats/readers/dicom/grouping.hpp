// Which files go with which stack.
#pragma once

#include "app/formats/readers/dicom/stacks.hpp"
#include "app/formats/readers/dicom/survey.hpp"

namespace voxray::dicom {

/// The unreadable files that belong to a stack, or may do so for all that can be told.
std::vector<const Unreadable*> lostFrom(const Stack& stack, const Survey& found);

/// Those that were drawn on the image's series or, where their own is absent, in its frame of reference.
std::vector<const Stack*> segmentationsOf(const Stack& image, const std::vector<Stack>& stacks);

/// The same of RT structure sets.
QStringList structureSetsOf(const Stack& image, const std::vector<Stack>& stacks, const Survey& found);

/// The picked files, in their order, as they are to be opened: each segmentation and each file of another format alone,
/// and a damaged slice with its series.
std::vector<QStringList> groupsOf(const QStringList& paths, const Survey& found, const std::vector<Stack>& stacks,
                                  bool wantsEachSeries);

} // namespace voxray::dicom
