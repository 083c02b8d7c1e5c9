// The stand-ins for C11's atomics. They are out of line to keep <windows.h> out of the rest of the library.
#include "base/atomic.h"

#if defined(__STDC_NO_ATOMICS__)
#include "base/win32.h"

void bwi_barrier(void) {
    MemoryBarrier();
}

void bwi_barrier_after_load(void) {
#if defined(_M_X64) || defined(_M_IX86)
    _ReadWriteBarrier(); // these processors keep loads in order themselves
#else
    MemoryBarrier();
#endif
}

unsigned bwi_fetch_add_32(atomic_uint *object, unsigned addend) {
    return (unsigned)InterlockedExchangeAdd((volatile LONG *)&object->value, (LONG)addend);
}

unsigned long long bwi_fetch_add_64(atomic_ullong *object, unsigned long long addend) {
    return (unsigned long long)InterlockedExchangeAdd64((volatile LONG64 *)&object->value, (LONG64)addend);
}

bool bwi_compare_exchange_32(atomic_uint *object, unsigned *expected, unsigned desired) {
    unsigned wanted = *expected;
    *expected = (unsigned)InterlockedCompareExchange((volatile LONG *)&object->value, (LONG)desired, (LONG)wanted);
    return *expected == wanted;
}

bool bwi_compare_exchange_64(atomic_ullong *object, unsigned long long *expected, unsigned long long desired) {
    unsigned long long wanted = *expected;
    *expected = (unsigned long long)InterlockedCompareExchange64((volatile LONG64 *)&object->value, (LONG64)desired,
                                                                 (LONG64)wanted);
    return *expected == wanted;
}
#endif
