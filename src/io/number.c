// Short numbers take one exact multiplication or division (Clinger, 1990). Long ones go through the C library, as
// digits and an exponent alone: without a decimal mark, the locale has nothing to change.
#include "io/number.h"

#include "base/scalar.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Any number of this many digits is exact in a double, and any double is told apart by ROUND_TRIP_DIGITS.
#define EXACT_DIGITS 15
#define ROUND_TRIP_DIGITS 17
// No point halfway between two doubles has more digits, so later ones matter only by not being zero.
#define DECIDING_DIGITS 768
// Beyond the reach of any file's digits, and far from overflowing.
#define HUGE_EXPONENT 1000000000000LL

static const double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                      1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
#define LARGEST_POWER ((int)BWI_COUNT_OF(exact_powers) - 1)

// The integer `digits`, which has no leading zero, times ten to the `exponent`.
typedef struct decimal {
    int count;
    long long exponent;
    char digits[DECIDING_DIGITS + 32]; // with room for the exponent as text
} decimal;

static void drop_trailing_zeros(decimal *number) {
    for (; number->count && number->digits[number->count - 1] == '0'; number->count--) number->exponent++;
}

static double nearest_double(decimal *number) {
    if (!number->count) return 0;
    if (number->count > EXACT_DIGITS || llabs(number->exponent) > LARGEST_POWER) {
        (void)snprintf(number->digits + number->count, sizeof number->digits - (size_t)number->count, "e%lld",
                       number->exponent);
        return strtod(number->digits, NULL);
    }
    int64_t whole = 0;
    for (int i = 0; i < number->count; i++) whole = whole * 10 + (number->digits[i] - '0');
    return number->exponent < 0 ? (double)whole / exact_powers[-number->exponent]
                                : (double)whole * exact_powers[number->exponent];
}

static const char *read_sign(const char *at, const char *end, bool *negative) {
    static const char typeset_minus[] = "\xE2\x88\x92";
    size_t typeset_length = sizeof typeset_minus - 1;
    *negative = (size_t)(end - at) > typeset_length && !memcmp(at, typeset_minus, typeset_length);
    if (*negative) return at + typeset_length;
    *negative = at < end && *at == '-';
    return at < end && (*at == '-' || *at == '+') ? at + 1 : at;
}

// Gives the end of the digits, or NULL if there are none. So does the next.
static const char *read_digits(const char *at, const char *end, decimal *number) {
    bool has_digit = false, in_fraction = false;
    number->count = 0;
    number->exponent = 0;
    for (; at < end; at++) {
        if (!bwi_is_digit(*at)) {
            if (in_fraction || (*at != '.' && *at != ',')) break;
            in_fraction = true;
            continue;
        }
        has_digit = true;
        number->exponent -= in_fraction;
        if (number->count > DECIDING_DIGITS) {
            number->exponent++;
            if (*at != '0') number->digits[DECIDING_DIGITS] = '1';
        } else if (number->count || *at != '0') {
            number->digits[number->count++] = *at;
        }
    }
    return has_digit ? at : NULL;
}

static const char *read_exponent(const char *at, const char *end, decimal *number) {
    bool negative;
    const char *first = read_sign(at, end, &negative);
    long long exponent = 0;
    for (at = first; at < end && bwi_is_digit(*at); at++) {
        if (exponent < HUGE_EXPONENT) exponent = exponent * 10 + (*at - '0');
    }
    number->exponent += negative ? -exponent : exponent;
    return at > first ? at : NULL;
}

bool bwi_parse_number(const char *at, const char *end, double *value) {
    bool negative;
    decimal number;
    at = read_digits(read_sign(at, end, &negative), end, &number);
    if (at && at < end && bwi_lower_case(*at) == 'e') at = read_exponent(at + 1, end, &number);
    if (!at || at != end) return false;
    drop_trailing_zeros(&number);
    *value = negative ? -nearest_double(&number) : nearest_double(&number);
    return true;
}

static void set_digits(decimal *number, uint64_t whole) {
    number->count = 0;
    for (uint64_t rest = whole; rest; rest /= 10) number->count++;
    for (int i = number->count; i-- > 0; whole /= 10) number->digits[i] = (char)('0' + whole % 10);
}

// Finds digits for most numbers that a person or an exporter wrote, with no call to printf.
static bool find_short_digits(double value, decimal *number) {
    int power = LARGEST_POWER;
    while (power >= 0 && value * exact_powers[power] >= exact_powers[EXACT_DIGITS]) power--;
    if (power < 0) return false;
    double whole = round(value * exact_powers[power]);
    set_digits(number, (uint64_t)whole);
    number->exponent = -power;
    return whole / exact_powers[power] == value;
}

static void find_long_digits(double value, decimal *number) {
    for (int count = EXACT_DIGITS; count <= ROUND_TRIP_DIGITS; count++) {
        char text[64];
        (void)snprintf(text, sizeof text, "%.*e", count - 1, value);
        const char *at = text;
        for (number->count = 0; number->count < count; at++) {
            if (bwi_is_digit(*at)) number->digits[number->count++] = *at;
        }
        number->exponent = 1 - count;
        read_exponent(at + 1, at + strlen(at), number);
        if (count < ROUND_TRIP_DIGITS && nearest_double(number) == value) return;
    }
}

// Writes the digits with `point` of them before the decimal point, adding zeros as needed.
static void put_positional(bwi_writer *writer, const decimal *number, int point) {
    for (int i = BWI_MIN(point - 1, 0); i < BWI_MAX(number->count, point + 1); i++) {
        if (i == point) bwi_put_text(writer, ".");
        bwi_put_bytes(writer, i >= 0 && i < number->count ? &number->digits[i] : "0", 1);
    }
}

void bwi_put_number(bwi_writer *writer, double value) {
    if (signbit(value)) bwi_put_text(writer, "-");
    decimal number;
    if (!find_short_digits(fabs(value), &number)) find_long_digits(fabs(value), &number);
    drop_trailing_zeros(&number);
    int point = number.count ? number.count + (int)number.exponent : 1;
    if (point > -4 && point <= 16) {
        put_positional(writer, &number, point);
        return;
    }
    char text[64];
    (void)snprintf(text, sizeof text, "%c%s%.*se%+03d", number.digits[0], number.count > 1 ? "." : "", number.count - 1,
                   number.digits + 1, point - 1);
    bwi_put_text(writer, text);
}

void bwi_put_count(bwi_writer *writer, uint64_t count) {
    decimal number;
    set_digits(&number, count);
    bwi_put_bytes(writer, count ? number.digits : "0", count ? (size_t)number.count : 1);
}

void bwi_put_point(bwi_writer *writer, bw_vec3 point) {
    bwi_put_number(writer, point.x);
    bwi_put_text(writer, " ");
    bwi_put_number(writer, point.y);
    bwi_put_text(writer, " ");
    bwi_put_number(writer, point.z);
}
