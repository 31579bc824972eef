// Evaluates a clamped uniform B-spline surface, which may move, over a grid of its parameters.

#include "compute/rows.h"

typedef JOIN(SCALAR, 3) Point;

// The control points that act at one parameter, from `first` on: their weights, and how fast those change.
typedef struct {
    int first;
    Scalar weights[maxSplineDegree + 1], slopes[maxSplineDegree + 1];
} Basis;

// By Cox and de Boor's recursion, in units of one span. Clamping the knots' numbers repeats the knots at the ends.
INLINE Basis basisAt(Scalar parameter, int count, int degree) {
    const int spans = count - degree;
    const Scalar place = clamp(parameter, (Scalar)0, (Scalar)1) * spans;
    Basis basis;
    basis.first = min((int)place, spans - 1);
    basis.weights[0] = 1;
    basis.slopes[0] = 0;
    for (int order = 1; order <= degree; ++order) {
        Scalar weight = 0, slope = 0;
        for (int index = 0; index < order; ++index) {
            const int left = max(basis.first + index + 1 - order, 0), right = min(basis.first + index + 1, spans);
            const Scalar share = basis.weights[index] / (right - left);
            basis.weights[index] = weight + (right - place) * share;
            basis.slopes[index] = slope - order * share;
            weight = (place - left) * share;
            slope = order * share;
        }
        basis.weights[order] = weight;
        basis.slopes[order] = slope;
    }
    return basis;
}

// Gives each pixel a point and a unit normal, which is zero where the surface has none. `numbers` map a pixel to u, v
// and t; beyond the surface's edges, the point is NaN.
kernel void evaluateSurface(Rows rows, global const Scalar* restrict control, int4 counts, int4 degrees,
                            const Numbers numbers, global Scalar* restrict output) {
    int3 pixel;
    if (!findVoxel(rows, &pixel)) return;
    const Scalar u = mapped(&numbers, 0, pixel.x, pixel.y, 0), v = mapped(&numbers, 1, pixel.x, pixel.y, 0);
    Point point = NAN, normal = 0;
    if (fmax(fabs(u - 0.5f), fabs(v - 0.5f)) < 0.50001f) {
        const Basis us = basisAt(u, counts.x, degrees.x), vs = basisAt(v, counts.y, degrees.y);
        const Basis ts = basisAt(mapped(&numbers, 2, 0, 0, 0), counts.z, degrees.z);
        // Summing offsets from a nearby point keeps the slopes from cancelling.
        const long corner = offsetOf(counts.xyz, (int3)(us.first, vs.first, ts.first));
        const Point near = vload3(corner, control);
        Point offset = 0, alongU = 0, alongV = 0;
        for (int k = 0; k <= degrees.z; ++k)
            for (int j = 0; j <= degrees.y; ++j)
                for (int i = 0; i <= degrees.x; ++i) {
                    const Point p =
                        ts.weights[k] * (vload3(corner + offsetOf(counts.xyz, (int3)(i, j, k)), control) - near);
                    offset += us.weights[i] * vs.weights[j] * p;
                    alongU += us.slopes[i] * vs.weights[j] * p;
                    alongV += us.weights[i] * vs.slopes[j] * p;
                }
        point = near + offset;
        normal = cross(alongU, alongV);
        const Scalar area = sqrt(dot(normal, normal));
        normal = area > 0 ? normal / area : (Point)0;
    }
    const long at = offsetOf(sizeOf(rows), pixel);
    vstore3(point, 2 * at, output);
    vstore3(normal, 2 * at + 1, output);
}
