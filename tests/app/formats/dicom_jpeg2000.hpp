#pragma once

#include "tests/app/formats/support.hpp"

#include <openjpeg.h>

#include <numeric>

namespace voxray {

/// A lossless codestream of 40×30 pixels of 12 bits. The samples count up from `first`, one channel after another.
inline QByteArray jpeg2000Ramp(int channels, int first) {
    constexpr OPJ_UINT32 width = 40, height = 30;
    std::vector<opj_image_cmptparm_t> components(
        channels, {.dx = 1, .dy = 1, .w = width, .h = height, .prec = 12, .sgnd = first < 0});
    opj_image_t* const image = opj_image_create(channels, components.data(), OPJ_CLRSPC_UNSPECIFIED);
    image->x1 = width;
    image->y1 = height;
    constexpr int pixels = width * height;
    for (int channel = 0; channel < channels; ++channel)
        std::iota(image->comps[channel].data, image->comps[channel].data + pixels, first + channel * pixels);

    opj_cparameters_t parameters;
    opj_set_default_encoder_parameters(&parameters);
    parameters.numresolution = 3;
    parameters.tcp_mct = channels == 3 ? 1 : 0;
    const Folder scratch;
    const QString path = scratch.path("ramp.j2k");
    opj_codec_t* const codec = opj_create_compress(OPJ_CODEC_J2K);
    opj_stream_t* const stream = opj_stream_create_default_file_stream(qPrintable(path), OPJ_FALSE);
    const bool isWritten = opj_setup_encoder(codec, &parameters, image) && opj_start_compress(codec, image, stream) &&
                           opj_encode(codec, stream) && opj_end_compress(codec, stream);
    opj_stream_destroy(stream);
    opj_destroy_codec(codec);
    opj_image_destroy(image);
    return isWritten ? bytesAt(path) : QByteArray();
}

} // namespace voxray
