#pragma once

namespace voxray {

/// Keeps what each addition rounds off (Knuth's TwoSum), so that small terms outlast large ones that cancel.
class CompensatedSum {
public:
    void add(double term) {
        const double sum = sum_ + term, taken = sum - sum_;
        error_ += (sum_ - (sum - taken)) + (term - taken);
        sum_ = sum;
    }

    void add(const CompensatedSum& other) {
        add(other.sum_);
        error_ += other.error_;
    }

    void scale(double factor) {
        sum_ *= factor;
        error_ *= factor;
    }

    double value() const { return sum_ + error_; }

private:
    double sum_ = 0;
    double error_ = 0;
};

} // namespace voxray
