// Numbers to and from text. JavaScript has exact conversions built in, and libc's would be 4% of the module.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define FROM_HOST(name) __attribute__((import_module("host"), import_name(name)))

FROM_HOST("print") int host_print(char *text, size_t capacity, const char *format, va_list arguments);
FROM_HOST("parse") double host_parse(const char *text);

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's headers have names of their own.

int vsnprintf(char *restrict text, size_t capacity, const char *restrict format, va_list arguments) {
    return host_print(text, capacity, format, arguments);
}

int snprintf(char *restrict text, size_t capacity, const char *restrict format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = host_print(text, capacity, format, arguments);
    va_end(arguments);
    return length;
}

// The library passes only whole, checked numbers, and never asks where they end.
double strtod(const char *restrict text, char **restrict end) {
    if (end) __builtin_trap();
    return host_parse(text);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
