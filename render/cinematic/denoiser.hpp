#pragma once

#include "render/cinematic/film.hpp"

namespace voxray {

/// How many pixels away the denoiser looks.
int denoiserReach();

/// Makes frames from a film in two steps, denoising and tone mapping. A change of exposure needs only the second.
class Denoiser {
public:
    Denoiser(Device device, Tracer strips) : device_(std::move(device)), strips_(strips) {}

    /// Finds each pixel's light. The film must be between batches. With `progress`, it can be cancelled.
    void estimate(const Film& film, bool denoises, const Progress& progress);

    /// Of the last estimate; 0 if there is none.
    int samples() const { return samples_; }
    bool isDenoised() const { return isDenoised_; }
    void clear() { samples_ = 0; }

    /// `region` is in the picture, and within the film's. A preview of its size may show through. Depths are not set.
    void toneMap(const CinematicSettings& cinematic, const PixelRect& region, Frame& frame,
                 const Frame* preview = nullptr, double previewShare = 0) const;

private:
    KernelName kernelNamed(const char* function) const;

    Device device_;
    Tracer strips_;
    kernel::FilmLayout layout_{};
    int samples_ = 0;
    bool isDenoised_ = false;
    Array guides_, estimates_, smoother_;
};

} // namespace voxray
