#pragma once

#include "app/formats/headers/header.hpp"

#include <QJsonValue>

namespace voxray {

/// Gathers a header's entries, within limits, and marks those that are personal.
class HeaderList {
public:
    bool isFull() const;
    /// The parts of a personal entry are personal too.
    void add(HeaderEntry entry);

    // These tell personal fields by their names.

    /// A value of several lines, or in XML or JSON, is taken apart.
    void addField(int depth, const QString& name, const QString& value, const QString& tag = {});
    void addLines(int depth, const QString& text);
    void addXml(int depth, const QString& text);
    void addJson(int depth, const QString& name, const QJsonValue& value);

    HeaderEntries take();

private:
    HeaderEntries entries_;
    std::optional<int> personalDepth_; ///< of the personal entry whose parts may follow
};

/// By the tag alone.
bool isPersonalDicomTag(unsigned group, unsigned element);

void addDicomHeader(HeaderList& list, const StorePath& file);
void addTiffHeader(HeaderList& list, const StorePath& file);
/// NIfTI, Analyze, MGH or MRC. False for other formats.
bool addBinaryHeader(HeaderList& list, const StorePath& file, const std::string& format);

} // namespace voxray
