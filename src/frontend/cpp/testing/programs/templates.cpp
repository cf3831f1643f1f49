#include <array>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

template<typename T> T half(T x) { return x / 2; }
template<> bool half<bool>(bool) { return false; }
template<typename T> const char *name() { return "other"; }
template<> const char *name<float>() { return "float"; }
template<typename To, typename From> To narrow(From x) { return static_cast<To>(x); }
template<typename T> T last(const std::vector<T> &v) { return v.back(); }
template<typename T> int rank(T) { return 0; }
template<typename T> int rank(std::vector<T>) { return 1; }
template<typename T, size_t N> size_t length(T (&)[N]) { return N; }
template<typename T, size_t N> size_t length(const std::array<T, N> &) { return N; }
template<int N> int power(int x) { if constexpr (N == 0) return 1; else return x * power<N - 1>(x); }
template<typename A, typename B> auto add(A a, B b) -> decltype(a + b) { return a + b; }
template<typename T> int calls() { static int n = 0; return ++n; }

int sum() { return 0; }
template<typename T, typename... Rest> int sum(T first, Rest... rest) { return first + sum(rest...); }
template<typename... Ts> auto difference(Ts... xs) { return (... - xs) * 100 + (xs - ...) + int(sizeof...(Ts)) * 10000; }
template<typename... Ts> std::vector<int> doubled(Ts &&...xs) { return {int(2 * std::forward<Ts>(xs))...}; }
template<size_t... I> int indexSum(std::index_sequence<I...>) { return (0 + ... + I); }

template<typename T, typename std::enable_if<std::is_integral<T>::value>::type * = nullptr> const char *family(T) { return "integer"; }
template<typename T, std::enable_if_t<!std::is_integral_v<T>, int> = 0> const char *family(T) { return "real"; }
template<typename T> std::enable_if_t<std::is_signed_v<T>, int> sign() { return -1; }
template<typename T> std::enable_if_t<!std::is_signed_v<T>, int> sign() { return 1; }
const char *pick(std::true_type) { return "yes"; }
const char *pick(std::false_type) { return "no"; }

template<int N> struct Factorial { static constexpr int value = N * Factorial<N - 1>::value; };
template<> struct Factorial<0> { static constexpr int value = 1; };
template<typename T> struct Wider;
template<> struct Wider<uint8_t> { using type = uint16_t; };
template<typename T> struct IsPointer : std::false_type {};
template<typename T> struct IsPointer<T *> : std::true_type {};
template<typename T> using Wide = typename Wider<T>::type;
template<typename T> constexpr T third = T(1) / 3;

template<typename T, int N = 2> class Ring {
    T items[N] = {};
    int next = 0;
public:
    void push(T item);
    template<typename U> U total() const { U t = 0; for (T item : items) t += item; return t; }
    Ring<T, N + 1> wider() const { return {}; }
    static constexpr int size = N;
};
template<typename U, int M> void Ring<U, M>::push(U item) { items[next++ % M] = item; }

template<typename Derived> struct Doubler { int twice() { return 2 * static_cast<Derived *>(this)->once(); } };
struct Seven : Doubler<Seven> { int once() { return 7; } };
constexpr int square(int n) { return n * n; }
static_assert(Factorial<4>::value == 24, "factorial");

int main() {
    printf("%d %g %g %d %s %s\n", half(5), half(5.0), half<float>(5), half(true), name<float>(), name<int>());
    std::vector<float> v{1.5f, 2.5f};
    int raw[4];
    constexpr int N = 3;
    std::array<int, N * 2> six{};
    std::array<int, square(N)> nine{};
    printf("%d %g %d %d %zu %zu %zu\n", narrow<uint8_t>(300), last(v), rank(1), rank(v), length(raw), length(six), length(nine));
    calls<int>();
    printf("%d %g %d %d\n", power<N>(2), add(1, 0.5), calls<int>(), calls<char>());
    printf("%d %d %d %d\n", sum(1, 2.5, 'a'), difference(10, 3, 2), doubled(1, 2.5f)[1], indexSum(std::make_index_sequence<5>{}));
    printf("%s %s %d %d %s %s\n", family(1), family(1.0), sign<int>(), sign<unsigned>(), pick(std::is_same<int, int32_t>{}), pick(std::is_integral<float>()));
    Wide<uint8_t> wide = 70000;
    std::conditional_t<(N > 2), float, int> chosen = 1.5;
    decltype(chosen) same = 2.5;
    printf("%d %d %d %d %g %g %g\n", Factorial<5>::value, wide, IsPointer<int *>::value, IsPointer<int>::value, third<float>, chosen, same);
    Ring<uint8_t> ring;
    for (int i : {100, 150, 300}) ring.push(i);
    printf("%d %d %d %d\n", ring.total<int>(), ring.template total<int8_t>(), ring.wider().size, Seven().twice());
    auto all = [](auto... xs) { return (xs && ...); };
    auto same_type = [](auto a, auto b) { return std::is_same_v<decltype(a), std::decay_t<decltype(b)>>; };
    printf("%d %d %d %d %d\n", all(), all(true, 0), same_type(1, 2), same_type(1, 2.0), std::apply(add<int, int>, std::make_tuple(1, 2)));
}
