// Methods that come in const and non-const twins, in either order.
#include <cstdio>
#include <vector>

template<int rows, int cols>
struct Matrix {
    int cells[rows][cols];

    int operator()(int i, int j) const { return cells[i][j]; }
    int &operator()(int i, int j) { return cells[i][j]; }
};

class Row {
    std::vector<float> values = {1, 2, 3};

public:
    float &operator[](int i) { return values[i]; }
    float operator[](int i) const { return values[i]; }
    float last() const;
    float &last();
};

float Row::last() const { return values.back(); }
float &Row::last() { return values.back(); }

template<int n>
int trace(const Matrix<n, n> &m) {
    int total = 0;
    for (int i = 0; i < n; i++) total += m(i, i);
    return total;
}

int main() {
    Matrix<2, 2> m{};
    m(0, 1) = m(1, 0) = 4;
    m(0, 0) = 5;
    m(1, 1) += 7;
    printf("%d %d %d\n", m(0, 1), m(1, 0), trace(m));

    Row row;
    row[0] = 8;
    row.last() *= 2;
    const Row &view = row;
    printf("%g %g\n", view[0], view.last());
}
