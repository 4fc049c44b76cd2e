// Wine 8 lacks this library, from which Rust takes its random bytes. Windows 10 has it.

#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID buffer, ULONG length);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T length) {
  return length <= MAXDWORD && SystemFunction036(buffer, (ULONG)length);
}
