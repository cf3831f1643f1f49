#include <cstdio>
#include <cstring>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>

#define SQUARE(x) ((x) * (x))
#define SHOW(e) printf("%s = %d\n", #e, e)
#define JOIN(a, b) a##b
#define LOG(format, ...) printf("log: " format "\n", ##__VA_ARGS__)
#if defined(SQUARE) && !defined NOTHING && __cplusplus >= 201103L && __has_include(<vector>)
#define LEVEL 2
#else
#error unreachable
#endif

struct Point { int x, y; };
std::ostream &operator<<(std::ostream &out, const Point &p) { return out << '(' << p.x << ", " << p.y << ')'; }

int main() {
    int JOIN(wid, th) = 3;
    SHOW(SQUARE(width + 1));
    LOG("plain");
    LOG("%d at %d", LEVEL, __LINE__);
    printf("[%5d] [%-5d] [%05d] [%+d] [%x] [%#X] [%o] [%.3d] [%*d] [%%]\n", 42, 42, -42, 42, -1, 255, 8, 7, 4, 1);
    printf("[%.0f] [%.0f] [%.2f] [%8.3f] [%e] [%g] [%g] [%g] [%g] [%G]\n", 0.5, 1.5, 1.005, -3.14159, 12345.678,
           1e-5, 100000.0, 999999.5, 0.0, 1e100);
    printf("[%f] [%.20f] [%f] [%10s] [%.2s] [%c] [%hhu]\n", 1e22, 0.1, -0.0, "right", "cut", 65, 257);
    std::cout << 1.0 / 3 << ' ' << 1e10f << ' ' << 100.0 << ' ' << true << ' ' << (uint8_t)66 << std::endl;
    std::cout << std::fixed << std::setprecision(2) << 2.0 / 3 << std::setw(6) << std::setfill('*') << 12 << 13
              << std::hex << ' ' << 255 << std::dec << std::boolalpha << ' ' << false << ' ' << Point{1, 2} << "\n";
    std::ostringstream name;
    name << "stage_" << 3;
    std::string s = name.str() + "_" + std::to_string(1.5) + 'x';
    s += "\t\x41\101" R"(\n)";
    s[0] = 'S';
    std::cout << s << ' ' << s.size() << ' ' << s.substr(2, 3) << ' ' << s.find("_1") << ' '
              << (s.find('?') == std::string::npos) << ' ' << (s < "T") << '\n';
    std::string t(3, 'z'), u = t;
    t.append("ab").insert(1, "--").erase(0, 1).replace(0, 2, "+");
    for (char &c : u) c = toupper(c);
    std::cout << t << ' ' << u << ' ' << std::stoi("42px") + std::stod("0.5") << ' ' << t.back() << '\n';
    char text[8];
    int length = snprintf(text, sizeof(text), "f%d_%s", 12, "long");
    const char *p = text;
    printf("%s %d %zu %d %c %s\n", text, length, strlen(text), strcmp(text, "f12_lon"), *(p + 1), std::string(text).c_str());
    int count = 0;
    for (const char *q = "count"; *q; q++) count++;
    puts(count == 5 ? "five" : "other");
}
