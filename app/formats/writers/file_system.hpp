// What replacing a file needs of the system, and Qt does not offer.
#pragma once

#include <QFileDevice>

namespace voxray {

/// Absolute, with all links followed, also a last one that points to nothing yet.
QString resolvedPath(const QString& path);

/// Throws `Error` if it exists and is write-protected. A rename would replace it all the same.
void requireUnprotected(const QString& path);

/// Gives a file or folder the permissions of `model`, and its owner and group as far as the user may.
void copyPermissions(const QString& model, const QString& path);

/// With its parents, if it is missing. Only the user may then enter it. False if it is still not there.
bool makePrivateFolder(const QString& path);

/// A name of an open file, even of one that is in no folder yet. Empty where the system has none.
QString pathOfHandle(const QFileDevice& file);

/// Has the drive begin on what was written so far, which leaves less for `syncFile` to wait for.
void startWriteback(int handle);

// These throw `Error` if the drive does not take what was written. Some say so only now.

void syncFile(QFileDevice& file);
/// All that was written to the drive of that path.
void syncDrive(const QString& path);

} // namespace voxray
