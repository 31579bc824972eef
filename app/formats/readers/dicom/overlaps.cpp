#include "app/formats/readers/dicom/overlaps.hpp"

#include "compute/error.hpp"

namespace voxray::dicom {

void OverlapFinder::add(int label, std::size_t first, std::size_t count) {
    constexpr std::size_t mostLayers = 256;
    int lastMet = 0;
    // Pixels that have found their place drop out.
    std::vector<std::size_t> waiting(count);
    for (std::size_t& pixel : waiting) pixel = first++;
    for (std::size_t depth = 0; !waiting.empty(); ++depth) {
        if (depth == mostLayers) throw Error("over 256 of its segments share a voxel; export fewer of them");
        std::vector<std::uint16_t>& layer = depth < layers_.size() ? layers_[depth] : layers_.emplace_back(pixels_);
        std::size_t kept = 0;
        for (const std::size_t pixel : waiting) {
            if (layer[pixel] == 0) layer[pixel] = static_cast<std::uint16_t>(label);
            if (layer[pixel] == label) continue;
            waiting[kept++] = pixel;
            if (layer[pixel] == lastMet) continue;
            lastMet = layer[pixel];
            overlaps_[label].insert(lastMet);
            overlaps_[lastMet].insert(label);
        }
        waiting.resize(kept);
    }
}

std::map<int, int> channelsApart(const Overlaps& overlaps) {
    std::map<int, int> channels;
    std::map<int, std::set<int>> barred;
    // The label that is barred from the most channels comes next, and of those the lowest.
    const auto turnOf = [&](int label) { return std::pair(-std::ssize(barred[label]), label); };
    std::set<std::pair<std::ptrdiff_t, int>> waiting;
    for (const auto& [label, others] : overlaps) waiting.insert(turnOf(label));
    while (!waiting.empty()) {
        const int label = waiting.extract(waiting.begin()).value().second;
        int& channel = channels[label];
        while (barred[label].contains(channel)) ++channel;
        for (const int other : overlaps.at(label)) {
            if (waiting.erase(turnOf(other)) == 0) continue;
            barred[other].insert(channel);
            waiting.insert(turnOf(other));
        }
    }
    return channels;
}

} // namespace voxray::dicom
