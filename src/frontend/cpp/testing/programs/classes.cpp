#include <cstdio>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

struct Vec {
    float x = 0, y = 0;
    Vec() = default;
    Vec(float x, float y) : x(x), y(y) {}
    explicit Vec(float both) : Vec(both, both) {}
    Vec operator+(const Vec &o) const { return {x + o.x, y + o.y}; }
    Vec operator-() const { return Vec(-x, -y); }
    Vec &operator+=(const Vec &o) { return *this = *this + o; }
    float &operator[](int i) { return i ? y : x; }
    friend bool operator==(const Vec &a, const Vec &b) { return a.x == b.x && a.y == b.y; }
    float dot(Vec o) const;
    static const Vec unit;
    static int made;
};
float Vec::dot(Vec o) const { return x * o.x + y * o.y; }
const Vec Vec::unit(1);
int Vec::made = 4;
Vec operator*(float k, const Vec &v) { return {k * v.x, k * v.y}; }

class Shape {
public:
    explicit Shape(std::string name) : name(std::move(name)) {}
    virtual ~Shape() = default;
    virtual float area() const = 0;
    virtual std::string label() const { return name; }
    const char *family() const { return "shape"; }
    void show() const { printf("%s %g %s\n", label().c_str(), area(), family()); }
protected:
    std::string name;
};
class Rectangle : public Shape {
    float w, h;
public:
    Rectangle(float w, float h, const char *name = "rectangle");
    float area() const override { return w * h; }
    const char *family() const { return "rectangles"; }
};
Rectangle::Rectangle(float w, float h, const char *name) : Shape(name), w{w}, h{h} {}
struct Square final : Rectangle {
    Square(float side) : Rectangle(side, side, "square") {}
    std::string label() const override { return "[" + Shape::label() + "]"; }
};
struct Named : Rectangle { using Rectangle::Rectangle; };

struct Meters { double value; Meters(double v) : value(v) {} operator double() const { return value; } };
double doubled(Meters m) { return m * 2; }

struct Counted { int copies = 0; Counted() {} Counted(const Counted &o) : copies(o.copies + 1) {} };
struct Config { int size = 3; struct { int low, high; } range; int taps[2]; enum Kind { A, B } kind = B; };
struct Span {
    struct Cursor {
        int i;
        int operator*() const { return i; }
        Cursor &operator++() { ++i; return *this; }
        bool operator!=(Cursor o) const { return i != o.i; }
    };
    int from, to;
    Cursor begin() const { return {from}; }
    Cursor end() const { return {to}; }
};
struct Bag { int sum = 0; Bag(std::initializer_list<int> all) { for (int i : all) sum += i; } Bag(int a, int b) : sum(a * b) {} };
struct Node { int value; Node *next; };
struct Scale { int &calls; int operator()(int x) { return x * ++calls; } };
typedef struct { int a; } Plain;

int main() {
    Vec a(1, 2), b{3}, c;
    c += a;
    c += -b;
    Vec d = c;
    d[1] = 7;
    printf("%g %g %g %d %g %g %d\n", c.x, c.y, d.y, a == Vec(1, 2), (2 * a).dot({1, 1}), Vec::unit.y, ++Vec::made);

    std::vector<std::unique_ptr<Shape>> shapes;
    shapes.push_back(std::make_unique<Rectangle>(2, 3));
    shapes.emplace_back(new Square(4));
    for (const auto &shape : shapes) shape->show();
    Square square(2);
    Shape &base = square;
    Rectangle sliced = square;
    printf("%s %s %s %g\n", base.family(), square.family(), sliced.label().c_str(), Named(2, 5).area());
    printf("%d %d\n", dynamic_cast<Square *>(shapes[0].get()) != nullptr, dynamic_cast<Square *>(shapes[1].get()) != nullptr);
    auto owner = std::move(shapes[0]);
    std::shared_ptr<Vec> shared = std::make_shared<Vec>(1, 1), other = shared;
    other->x = 5;
    printf("%d %d %g\n", !shapes[0], owner != nullptr, (*shared).x);

    Counted first, second = first, third(second);
    printf("%g %d %d %d\n", doubled(1.25), third.copies, Bag{3, 4}.sum, Bag(3, 4).sum);
    Config config{5, {1, 2}, {7, 8}}, same = config, plain{};
    same.range.high = same.taps[0] = 0;
    auto [low, high] = config.range;
    printf("%d %d %d %d %d %d\n", low, high, config.taps[0], same.taps[1], plain.size, plain.kind == Config::B);
    for (int i : Span{2, 5}) printf("%d ", i);
    Node last{2, nullptr}, head{1, &last};
    for (Node *n = &head; n; n = n->next) printf("%d ", n->value);
    int calls = 0;
    Scale scale{calls};
    scale(1);
    const int factor = 6;
    struct Local { static int get() { return factor; } };
    printf("%d %d %d\n", scale(10), Local::get(), Plain{.a = 4}.a);
    printf("%d\n", calls);
}
