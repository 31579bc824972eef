#pragma once

#include "tests/app/formats/hdf5_files.hpp"
#include "tests/compute/phantom.hpp"

namespace voxray {

/// The phantom as a camera counts it, in a beam that is far from even.
struct CountedFrames {
    Rig rig;
    std::vector<double> counts, keys, degrees;

    hdf5_files::Lengths shape() const { return {keys.size(), hsize_t(rig.detector.y), hsize_t(rig.detector.x)}; }

    /// With NXtomo's key. Only a projection has a view.
    CountedFrames& add(int key, double beam, int view = 0) {
        for (int y = 0; y < rig.detector.y; ++y)
            for (int x = 0; x < rig.detector.x; ++x)
                counts.push_back(std::round(2000 + 10 * x +
                                            beam * (30'000 + 9000 * std::sin(x / 7.0)) *
                                                std::exp(key == 0 ? -rig.integralAt({x, y, view}) : 0)));
        keys.push_back(key);
        degrees.push_back(key == 0 ? rig.degrees[view] : 0);
        return *this;
    }

    CountedFrames& addViews() {
        for (int view = 0; view < std::ssize(rig.degrees); ++view) add(0, 1, view);
        return *this;
    }

    /// Of parallel rays, the pixels are of 1 × 1.1 mm.
    void writeNxTomo(const hdf5_files::NewFile& file) const {
        const QByteArray detector = "/entry/instrument/detector/";
        const double magnification = rig.isParallel ? 1 : 1.5;
        file.dataset(detector + "data", shape(), counts, H5T_STD_U16LE)
            .dataset(detector + "image_key", {}, keys, H5T_STD_I32LE)
            .quantity(detector + "x_pixel_size", {1000 * magnification}, "um")
            .quantity(detector + "y_pixel_size", {0.0011 * magnification}, "m")
            .quantity("/entry/sample/rotation_angle", degrees, "degree")
            .link("/entry/data/data", detector + "data")
            .link("/entry/data/image_key", detector + "image_key");
    }
};

} // namespace voxray
