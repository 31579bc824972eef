#include "compute/volume/boxes.hpp"
#include "compute/volume/edited_source.hpp"
#include "tests/compute/calculating.hpp"
#include "tests/suite.hpp"

namespace voxray::edited_source_test {

constexpr glm::ivec3 size{97, 40, 65}; // the last tile has 1 × 8 × 1 voxels
const VolumeInfo grid{.type = ElementType::Int16, .size = size, .channels = 2};

using Voxels = std::vector<std::int16_t>;

struct Version {
    std::shared_ptr<const EditedSource> tiled;
    Voxels plain;
};

Voxels voxelsOf(const Array& array) {
    return {array.read<std::int16_t>().begin(), array.read<std::int16_t>().end()};
}

template <class Visit> void forEachOffsetIn(const VoxelBox& box, const Visit& visit) {
    for (int z = box.origin.z; z < box.origin.z + box.size.z; ++z)
        for (int y = box.origin.y; y < box.origin.y + box.size.y; ++y)
            for (int x = box.origin.x; x < box.origin.x + box.size.x; ++x) visit((z * size.y + y) * size.x + x);
}

Voxels partOf(const Voxels& all, const VoxelBox& box) {
    Voxels part;
    forEachOffsetIn(box, [&](int at) { part.push_back(all[at]); });
    return part;
}

VoxelBox anyBox(std::mt19937& random) {
    VoxelBox box;
    for (int axis = 0; axis < 3; ++axis) {
        const auto any = [&] {
            return std::clamp(static_cast<int>(random() % (size[axis] + 40)) - 20, 0, size[axis] - 1);
        };
        const int one = any(), other = any();
        box.origin[axis] = std::min(one, other);
        box.size[axis] = std::abs(one - other) + 1;
    }
    return box;
}

class EditedSourceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void tilesAgreeWithAPlainArrayAndShareWhatIsUnchanged() {
        std::mt19937 random(7);
        const VolumeField original{noise(grid, -999, 999), {.channel = 1}};
        const Voxels unedited = voxelsOf(original.volume.source->read({.size = size, .field = original.field}));
        std::vector<Version> versions{{std::make_shared<const EditedSource>(original), unedited}};
        int shared = 0;
        for (int edit = 0; edit < 40; ++edit) {
            const Version before = versions[versions.size() - 1 - random() % std::min<std::size_t>(versions.size(), 3)];
            const VoxelBox box = anyBox(random);
            Version after = before;
            forEachOffsetIn(box, [&](int at) {
                const int choices[] = {edit, static_cast<int>(random() % 99), unedited[at], before.plain[at]};
                after.plain[at] = static_cast<std::int16_t>(choices[edit % 4]);
            });
            after.tiled = before.tiled->edited({&box, 1}, [&](const VoxelBox& tile) {
                const Voxels part = partOf(after.plain, tile);
                return Array::copyOf(std::span(part), {part.size()});
            });

            const Version& other = versions[random() % versions.size()];
            const auto isIn = [](const VoxelBox& tile, const std::vector<VoxelBox>& boxes) {
                return std::ranges::any_of(boxes,
                                           [&](const VoxelBox& one) { return voxelsIn(overlapOf(one, tile)) > 0; });
            };
            for (const VoxelBox& tile : after.tiled->tiles()) {
                const Voxels part = partOf(after.plain, tile);
                const bool isEdited = part != partOf(unedited, tile);
                QVERIFY(voxelsOf(after.tiled->read(tile)) == part);
                QCOMPARE(isIn(tile, after.tiled->changesFrom(nullptr)), isEdited);
                QCOMPARE(isIn(tile, after.tiled->changesFrom(other.tiled.get())), part != partOf(other.plain, tile));
                const bool isUniform = std::ranges::count(part, part.front()) == std::ssize(part);
                if (!isEdited || isUniform || part != partOf(before.plain, tile)) continue;
                QCOMPARE(after.tiled->read(tile).bytes().data(), before.tiled->read(tile).bytes().data());
                ++shared;
            }
            versions.push_back(std::move(after));
        }
        QVERIFY(shared > 50);
        for (const Version& version : versions) {
            const VoxelBox box = anyBox(random);
            QVERIFY(voxelsOf(version.tiled->read(box)) == partOf(version.plain, box));
        }
    }

    void onlyFieldsWithOneHistoryHaveChangesBetweenThem() {
        const Volume original = noise(grid, 1, 9);
        const auto first = std::make_shared<const EditedSource>(VolumeField{original});
        const VoxelBox box{{31, 0, 0}, {2, 1, 1}};
        const auto zeros = [](const VoxelBox& tile) { return Array(grid.type, {voxelsIn(tile)}); };
        const VolumeField edited{{grid, first->edited({&box, 1}, zeros)}};
        for (const VolumeField& other : {VolumeField{original}, VolumeField{{grid, first}}})
            for (const auto& changes : {changesBetween(edited, other), changesBetween(other, edited)})
                QVERIFY(changes && changes->size() == 1 && changes->front().size == glm::ivec3(64, 32, 32));
        QVERIFY(!changesBetween(edited, {original, {.channel = 1}}));
        QVERIFY(!changesBetween(edited, {{grid, std::make_shared<const EditedSource>(VolumeField{original})}}));
        VERIFY_ERROR("do not match", first->edited({&box, 1}, [](const VoxelBox&) { return Array(grid.type, {1}); }));
    }
};

ADD_SUITE(edited_source, runTests<EditedSourceTest>);

} // namespace voxray::edited_source_test

#include "edited_source_test.moc"
