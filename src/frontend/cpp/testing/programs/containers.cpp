#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <numeric>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <tuple>
#include <vector>

using namespace std;

template<typename C> void show(const C &c) {
    for (const auto &item : c) cout << item << ' ';
    cout << endl;
}
pair<int, float> split(float x) { return {int(x), x - int(x)}; }
optional<int> positive(int x) { if (x > 0) return x; return nullopt; }
struct Tap { int offset; float weight; };

int main() {
    vector<int> v(3, 7), w{3, 7}, zeros(2), copy = v;
    v.insert(v.begin() + 1, {1, 2});
    v.insert(v.end(), w.begin(), w.end());
    v.erase(v.begin());
    v.resize(8, -1);
    show(v), show(copy), show(zeros);
    sort(v.begin(), v.end(), greater<int>());
    v.erase(unique(v.begin(), v.end()), v.end());
    show(v);
    show(vector<int>(v.rbegin(), v.rend()));
    v.erase(remove_if(v.begin(), v.end(), [](int x) { return x < 0; }), v.end());
    rotate(v.begin(), v.begin() + 1, v.end());
    show(v);
    cout << accumulate(v.begin(), v.end(), 0.5) << ' ' << *max_element(v.begin(), v.end()) << ' '
         << (find(v.begin(), v.end(), 1) - v.begin()) << ' ' << count_if(begin(v), end(v), [](int x) { return x % 2; })
         << ' ' << inner_product(v.begin(), v.end(), v.begin(), 0) << ' ' << (v == w) << (w < v) << endl;
    vector<float> halves;
    transform(v.begin(), v.end(), back_inserter(halves), [](int x) { return x / 2.0f; });
    show(halves);
    cout << accumulate(halves.begin(), halves.end(), 0) << endl;
    array<int, 5> a;
    iota(a.begin(), a.end(), 1);
    partial_sum(a.begin(), a.end(), a.begin());
    array<array<int, 2>, 2> square = {{{1, 2}, {3, 4}}};
    show(a), show(square[1]), show(array<int, 2>{{8, 9}});
    vector<vector<int>> rows(2, vector<int>(2));
    rows[0][1] = 5;
    for (auto row : rows) row[0] = 1;
    for (auto &row : rows) row.push_back(9);
    swap(rows[0], rows[1]);
    show(rows[0]), show(rows[1]);
    vector<Tap> taps = {{1, 0.5f}, {-1, 0.25f}};
    taps.push_back({0, 2});
    stable_sort(taps.begin(), taps.end(), [](const Tap &p, const Tap &q) { return p.offset < q.offset; });
    for (auto &[offset, weight] : taps) weight *= offset + 2;
    for (vector<Tap>::iterator it = taps.begin(); it != taps.end(); ++it) cout << it->weight << ' ';

    map<string, int> ages{{"b", 2}, {"constructor", 1}};
    ages["__proto__"] += 3;
    ages.insert({"a", 4});
    ages.emplace("a", 5);
    ages.erase("b");
    for (const auto &[name, age] : ages) cout << name << '=' << age << ' ';
    cout << ages.count("z") << ages.at("a") << (ages.find("a")->second) << (ages.find("z") == ages.end()) << endl;
    map<pair<int, int>, vector<int>> cells;
    cells[{1, 2}].push_back(3);
    set<int> distinct(w.begin(), w.end());
    distinct.insert(5);
    cout << distinct.insert(5).second << cells.begin()->first.second << cells[{1, 2}][0] << ' ';
    show(distinct);
    auto [whole, part] = split(2.25f);
    int p = 1, q = 2;
    tie(p, q) = make_pair(q, p);
    tuple<int, string, double> t{1, "two", 3};
    get<0>(t) += 4;
    tie(ignore, ignore, part) = t;
    cout << whole << ' ' << part << ' ' << p << q << ' ' << get<0>(t) << get<string>(t) << ' ' << positive(3).value()
         << positive(-3).value_or(0) << positive(-3).has_value() << (positive(2) == 2) << *positive(8) << gcd(12, 18) << endl;

    int first = rand(), second = rand();
    srand(42);
    cout << first << ' ' << second << ' ' << rand() << endl;
    mt19937 engine(7);
    uniform_int_distribution<int> die(1, 6);
    uniform_real_distribution<float> unit(-1, 1);
    normal_distribution<double> bell(10, 2);
    for (int i = 0; i < 3; i++) cout << engine() << ' ' << die(engine) << ' ' << unit(engine) << ' ' << bell(engine) << endl;
    auto start = chrono::steady_clock::now();
    chrono::duration<double, milli> length = chrono::microseconds(2500);
    cout << (chrono::steady_clock::now() >= start) << ' ' << length.count() << ' '
         << chrono::duration_cast<chrono::milliseconds>(length + chrono::seconds(1)).count() << endl;
}
