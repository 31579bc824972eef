#include "app/formats/bytes/zstd_frames.hpp"

#include "compute/error.hpp"

#include <zstd.h>

namespace voxray {

QByteArray packZstd(std::span<const std::byte> bytes) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    QByteArray packed(static_cast<qsizetype>(ZSTD_compressBound(bytes.size())), Qt::Uninitialized);
    const std::size_t length = ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(length) != 0) throw Error(std::string("it cannot be compressed: ") + ZSTD_getErrorName(length));
    return packed.first(static_cast<qsizetype>(length));
}

} // namespace voxray
