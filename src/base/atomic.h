// C11's atomics, or the part of them that the library uses where Windows' compiler has none. Reach an atomic only
// through these functions: the stand-ins are structs, so that plain reads and writes do not compile.
#ifndef BWI_ATOMIC_H
#define BWI_ATOMIC_H

#if !defined(__STDC_NO_ATOMICS__)
#include <stdatomic.h>

typedef _Atomic(void *) bwi_atomic_pointer;
#elif defined(_WIN32)
#include <stdbool.h>

void bwi_barrier(void);
void bwi_barrier_after_load(void);

#define BWI_DEFINE_ATOMIC(name, Type)                                                                                  \
    typedef struct name {                                                                                              \
        Type volatile value;                                                                                           \
    } name;                                                                                                            \
    static inline Type bwi_load_##name(const name *object) {                                                           \
        Type value = object->value;                                                                                    \
        bwi_barrier_after_load();                                                                                      \
        return value;                                                                                                  \
    }

BWI_DEFINE_ATOMIC(atomic_bool, bool)
BWI_DEFINE_ATOMIC(atomic_uchar, unsigned char)
BWI_DEFINE_ATOMIC(atomic_uint, unsigned)
BWI_DEFINE_ATOMIC(atomic_ullong, unsigned long long)
BWI_DEFINE_ATOMIC(bwi_atomic_pointer, void *)

#if defined(_WIN64)
typedef atomic_ullong atomic_size_t;
#else
typedef atomic_uint atomic_size_t;
#endif

unsigned bwi_fetch_add_32(atomic_uint *object, unsigned addend);
unsigned long long bwi_fetch_add_64(atomic_ullong *object, unsigned long long addend);
bool bwi_compare_exchange_32(atomic_uint *object, unsigned *expected, unsigned desired);
bool bwi_compare_exchange_64(atomic_ullong *object, unsigned long long *expected, unsigned long long desired);

enum {
    memory_order_relaxed
};

// clang-format off
#define atomic_load(object)                                                                                            \
    _Generic((object)->value, bool: bwi_load_atomic_bool, unsigned char: bwi_load_atomic_uchar,                        \
             unsigned: bwi_load_atomic_uint, unsigned long long: bwi_load_atomic_ullong,                               \
             void *: bwi_load_bwi_atomic_pointer)(object)
#define BWI_BY_WIDTH(function, object)                                                                                 \
    _Generic((object)->value, unsigned: function##_32, unsigned long long: function##_64)
// clang-format on

#define atomic_init(object, desired) ((void)((object)->value = (desired)))
#define atomic_store(object, desired) (bwi_barrier(), atomic_init(object, desired), bwi_barrier())
#define atomic_load_explicit(object, relaxed) ((void)(relaxed), (object)->value)
#define atomic_store_explicit(object, desired, relaxed) ((void)(relaxed), atomic_init(object, desired))
#define atomic_fetch_add(object, addend) BWI_BY_WIDTH(bwi_fetch_add, object)(object, addend)
#define atomic_fetch_sub(object, part) BWI_BY_WIDTH(bwi_fetch_sub, object)(object, part)
#define atomic_compare_exchange_strong(object, expected, desired)                                                      \
    BWI_BY_WIDTH(bwi_compare_exchange, object)(object, expected, desired)
#define atomic_compare_exchange_weak atomic_compare_exchange_strong

static inline unsigned bwi_fetch_sub_32(atomic_uint *object, unsigned part) {
    return bwi_fetch_add_32(object, 0 - part);
}

static inline unsigned long long bwi_fetch_sub_64(atomic_ullong *object, unsigned long long part) {
    return bwi_fetch_add_64(object, 0 - part);
}
#else
#error "Byway needs C11's atomics, except on Windows"
#endif

#endif
