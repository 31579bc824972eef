#include "app/project/files/picture_file.hpp"

#include "app/formats/writers/output_file.hpp"
#include "app/formats/writers/png_encoder.hpp"
#include "compute/error.hpp"

#include <QBuffer>
#include <QFileInfo>
#include <QImageReader>
#include <QImageWriter>
#include <QJsonDocument>

namespace voxray {

namespace {

/// libpng passes over a text of more than 8 MB, so a longer scene goes on in further ones.
constexpr qsizetype lettersPerText = 2'000'000;

QString sceneKeyOf(qsizetype part) {
    return "VoxrayScene" + (part == 0 ? QString() : QString::number(part + 1));
}

QByteArray pictureFormatOf(const QString& path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    return suffix == "png"                       ? "png"
           : suffix == "jpg" || suffix == "jpeg" ? "jpeg"
           : suffix == "tif" || suffix == "tiff" ? "tiff"
                                                 : "";
}

/// Qt squeezes the white space in a picture's text, which would change a path that has two spaces. Surrogates are
/// escaped too, so that the text can be cut anywhere.
QString withoutWhiteSpace(const QByteArray& json) {
    QString text;
    for (const QChar letter : QString::fromUtf8(QJsonDocument::fromJson(json).toJson(QJsonDocument::Compact)))
        text +=
            letter.isSpace() || letter.isSurrogate() ? QString::asprintf("\\u%04x", letter.unicode()) : QString(letter);
    return text;
}

PngTexts textsOfScene(const QByteArray& project) {
    const QString text = project.isEmpty() ? QString() : withoutWhiteSpace(project);
    PngTexts texts;
    for (qsizetype part = 0; part * lettersPerText < text.size(); ++part)
        texts.append({sceneKeyOf(part), text.mid(part * lettersPerText, lettersPerText)});
    return texts;
}

} // namespace

QImage imageOf(Array rgba) {
    // A view is on no device, so the image can outlive the device and be freed on any thread.
    auto* pixels = new Array(rgba.view(0, rgba.shape()));
    const int width = static_cast<int>(pixels->shape()[1]), height = static_cast<int>(pixels->shape()[2]);
    auto* bytes = const_cast<std::uint8_t*>(pixels->read<std::uint8_t>().data()); // only the image is left to use them
    const auto release = [](void* owned) { delete static_cast<Array*>(owned); };
    return {bytes, width, height, QImage::Format_RGBA8888, release, pixels};
}

bool namesPicture(const QString& path) {
    return !pictureFormatOf(path).isEmpty();
}

QString numberedPath(const QString& path, int index, int count) {
    const QString suffix = '.' + QFileInfo(path).suffix();
    const qsizetype digits = std::max<qsizetype>(QString::number(count).size(), 4);
    return path.chopped(suffix.size()) + '_' + QString::number(index + 1).rightJustified(digits, '0') + suffix;
}

QStringList numberedPaths(const QString& path, int count) {
    QStringList paths;
    for (int index = 0; index < count; ++index) paths.append(numberedPath(path, index, count));
    return paths;
}

QString sceneInPng(const QString& path) {
    if (QImageReader::imageFormat(path) != "png") return {}; // or libpng would complain
    const QImageReader reader(path, "png");
    QString project;
    for (qsizetype part = 0; reader.textKeys().contains(sceneKeyOf(part)); ++part)
        project += reader.text(sceneKeyOf(part));
    return project;
}

QByteArray encodedPicture(const QImage& picture, const QString& path, const QByteArray& project) {
    const QByteArray format = pictureFormatOf(path);
    if (format == "png") return encodedPng(picture, textsOfScene(project));
    QBuffer encoded;
    QImageWriter writer(&encoded, format);
    if (format == "jpeg") writer.setQuality(95);
    if (format == "tiff") writer.setCompression(1); // LZW
    if (!writer.write(picture)) throw Error((path + ": cannot write it: " + writer.errorString()).toStdString());
    return encoded.data();
}

void writePicture(const QImage& picture, const QString& path, const QByteArray& project) {
    writeFile(path, encodedPicture(picture, path, project));
}

} // namespace voxray
