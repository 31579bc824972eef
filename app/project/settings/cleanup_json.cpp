#include "app/project/settings/cleanup_json.hpp"

#include "app/project/settings/json_values.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

constexpr std::size_t mapNumbers = 12;

QJsonArray rowOf(const Lasso& lasso) {
    QJsonArray row{lasso.hidesInside ? "inside" : "outside"};
    for (int index = 0; index < static_cast<int>(mapNumbers); ++index)
        row.append(lasso.pictureFromVoxel[index % 4][index / 4]);
    for (const glm::dvec2& point : lasso.outline) row << point.x << point.y;
    return row;
}

QJsonArray rowOf(const ComponentFilter& filter) {
    QJsonArray row =
        filter.leastVoxels == 0 ? QJsonArray{"all-but-largest"} : QJsonArray{"smaller", filter.leastVoxels};
    for (const ValueRange& range : filter.foreground) row << range.low << range.high;
    return row;
}

QJsonArray rowOf(const Zone& zone) {
    QJsonArray row{"zone"};
    for (int index = 0; index < 9; ++index) row.append(zone.radiiFromVoxels[index % 3][index / 3]);
    for (const glm::dvec3& centre : *zone.centres) row << centre.x << centre.y << centre.z;
    return row;
}

Zone zoneFrom(std::span<const double> numbers) {
    Zone zone;
    for (int index = 0; index < 9 && index < std::ssize(numbers); ++index)
        zone.radiiFromVoxels[index % 3][index / 3] = numbers[index];
    if (numbers.size() % 3 != 0 || numbers.size() < 9 || numbers.size() > 9 + 3 * maxZoneCentres ||
        !std::isnormal(glm::determinant(zone.radiiFromVoxels)) ||
        std::ranges::any_of(numbers, [](double number) { return std::abs(number) > 1e20; }))
        throw UsageError("expected a zone's 9 numbers, and then its centres");
    std::vector<glm::dvec3> centres;
    for (std::size_t at = 9; at < numbers.size(); at += 3)
        centres.emplace_back(numbers[at], numbers[at + 1], numbers[at + 2]);
    zone.centres = std::make_shared<const std::vector<glm::dvec3>>(std::move(centres));
    return zone;
}

Lasso lassoFrom(std::span<const double> numbers, bool hidesInside) {
    if (numbers.size() % 2 != 0 || numbers.size() < mapNumbers + 6 ||
        numbers.size() > mapNumbers + 2 * maxLassoPoints ||
        std::ranges::any_of(numbers, [](double number) { return std::abs(number) > 1e20; }))
        throw UsageError(QString("expected a lasso's 12 numbers, and then 3 to %1 points").arg(maxLassoPoints));
    Lasso lasso{.hidesInside = hidesInside};
    for (int index = 0; index < static_cast<int>(mapNumbers); ++index)
        lasso.pictureFromVoxel[index % 4][index / 4] = numbers[index];
    for (std::size_t at = mapNumbers; at < numbers.size(); at += 2)
        lasso.outline.emplace_back(numbers[at], numbers[at + 1]);
    return lasso;
}

ComponentFilter componentFilterFrom(std::span<const double> bounds, double leastVoxels) {
    if (bounds.size() % 2 != 0 || !std::ranges::is_sorted(bounds))
        throw UsageError("expected the values of the foreground as ascending pairs of LO,HI");
    ComponentFilter filter{.leastVoxels = leastVoxels};
    for (std::size_t at = 0; at < bounds.size(); at += 2) filter.foreground.push_back({bounds[at], bounds[at + 1]});
    return filter;
}

Cleanup cleanupFrom(QJsonArray row) {
    const int kind = choiceFrom(row.takeAt(0).toString(), {"inside", "outside", "all-but-largest", "smaller", "zone"});
    const double leastVoxels = kind == 3 ? numberFromJson(row.takeAt(0), {1, 1e12}) : 0;
    const std::vector<double> numbers = numbersFromJson(row, static_cast<int>(row.size()));
    if (kind < 2) return lassoFrom(numbers, kind == 0);
    if (kind == 4) return zoneFrom(numbers);
    return componentFilterFrom(numbers, leastVoxels);
}

} // namespace

QJsonArray jsonOfCleanups(const std::vector<Cleanup>& cleanups) {
    QJsonArray rows;
    for (const Cleanup& cleanup : cleanups)
        rows.append(std::visit([](const auto& step) { return rowOf(step); }, cleanup));
    return rows;
}

std::vector<Cleanup> cleanupsFromJson(const QJsonValue& value) {
    std::vector<Cleanup> cleanups;
    for (const auto& row : rowsFromJson(value, maxCleanups)) cleanups.push_back(cleanupFrom(row.toArray()));
    return cleanups;
}

} // namespace voxray
