// What the assertions that Layout.cs prints are written in.
#include <cstddef>
#include <initializer_list>
#include <type_traits>

#include "rollgas.h"

// 0 for void, 1 for a pointer, and otherwise ten times the size, negative if the type is signed.
template <class T> constexpr int code() {
  if constexpr (std::is_void_v<T>) return 0;
  else if constexpr (std::is_pointer_v<T>) return 1;
  else if constexpr (std::is_enum_v<T>) return code<std::underlying_type_t<T>>();
  else return int(sizeof(T)) * (std::is_signed_v<T> ? -10 : 10);
}

// Whether a function's result and then its parameters have these codes.
template <class Result, class... Parameters>
constexpr bool has_signature(Result (*)(Parameters...), std::initializer_list<int> codes) {
  if (codes.size() != 1 + sizeof...(Parameters)) return false;
  const int *next = codes.begin();
  return *next++ == code<Result>() && (... && (*next++ == code<Parameters>()));
}
