// <windows.h>, for the few files that call Windows. No header includes it, since it takes names such as `near`.
#ifndef BWI_WIN32_H
#define BWI_WIN32_H

#if !defined(WIN32_LEAN_AND_MEAN)
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#endif
