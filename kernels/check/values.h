// Checks of values: where a NaN came from, and what only some devices compute rightly.

typedef uint __attribute__((may_alias)) cltour_Word;
typedef float __attribute__((may_alias)) cltour_Float;

// Relaxed math lets the compiler assume that there is no NaN, so then the bits are tested.
CLTOUR_INLINE bool cltour_is_nan(float x) {
#if __FINITE_MATH_ONLY__ || defined(__FAST_RELAXED_MATH__)
  return (as_uint(x) & 0x7FFFFFFF) > 0x7F800000;
#else
  return x != x;
#endif
}

#define CLTOUR_DEFINE_HAS_NAN(space)                                                               \
  CLTOUR_INLINE bool cltour_has_nan##space(const space void* value, ulong floats, ulong doubles) { \
    const space cltour_Word* words = (const space cltour_Word*)value;                              \
    bool found = false;                                                                            \
    for (uint i = 0; i < 64 && (floats | doubles) >> i; ++i) {                                     \
      if (floats >> i & 1) found |= cltour_is_nan(((const space cltour_Float*)value)[i]);          \
      if (doubles >> i & 1) found |= (words[i + 1] & 0x7FFFFFFF) > 0x7FF00000;                     \
    }                                                                                              \
    return found;                                                                                  \
  }
CLTOUR_DEFINE_HAS_NAN(__private)
CLTOUR_DEFINE_HAS_NAN(__global)
CLTOUR_DEFINE_HAS_NAN(__local)
CLTOUR_DEFINE_HAS_NAN(__constant)
#if CLTOUR_HAS_GENERIC
CLTOUR_DEFINE_HAS_NAN(__generic)
#endif

// Each of these has the value of its expression. A product under a sum is never wrapped in one,
// since it would no longer be fused, and results would change.
#define CLTOUR_WITH_VALUE(Type, statement, ...) \
  ({                                            \
    Type cltour_value = __VA_ARGS__;            \
    statement;                                  \
    cltour_value;                               \
  })
#define CLTOUR_VALUE_HAS_NAN(floats, doubles) \
  cltour_has_nan__private(&cltour_value, floats, doubles)

// An infinity is remembered too, since 0 * inf and inf - inf, which are not wrapped, give a NaN.
CLTOUR_INLINE void cltour_note_maker(private cltour_Item* item, const private void* value,
                                     ulong floats, ulong doubles, uint site) {
  const private cltour_Word* words = (const private cltour_Word*)value;
  bool is_finite = true;
  for (uint i = 0; i < 64 && (floats | doubles) >> i; ++i) {
    if (floats >> i & 1) is_finite &= (words[i] & 0x7FFFFFFF) < 0x7F800000;
    if (doubles >> i & 1) is_finite &= (words[i + 1] & 0x7FFFFFFF) < 0x7FF00000;
  }
  if (!CLTOUR_RARELY(!is_finite) || item->made_nan) return;
  item->made_nan = cltour_has_nan__private(value, floats, doubles);
  if (item->made_nan || !item->made_at) item->made_at = site;
}

// For a division or a function, which may make a NaN. It is reported only if one is stored.
#define CLTOUR_MADE(Type, floats, doubles, site, ...)                                           \
  CLTOUR_WITH_VALUE(Type, cltour_note_maker(cltour_item, &cltour_value, floats, doubles, site), \
                    __VA_ARGS__)

// For a value that the item did not compute: a pixel, another item's, or bits taken as a number.
#define CLTOUR_GIVEN(Type, floats, doubles, ...)                                               \
  CLTOUR_WITH_VALUE(Type, cltour_item->was_given_nan |= CLTOUR_VALUE_HAS_NAN(floats, doubles), \
                    __VA_ARGS__)

CLTOUR_INLINE void cltour_check_nan(private cltour_Item* item, bool is_nan, uint site,
                                    cltour_Bounds bounds, long offset) {
  if (!CLTOUR_RARELY(is_nan) || item->was_given_nan) return;
  item->was_given_nan = true;  // Once is enough.
  cltour_report(item, CLTOUR_NAN, site, item->made_at, item->made_nan, bounds, offset);
}

// For a value that a function stores in a form of its own, as in an image.
#define CLTOUR_CONVERTED(Type, floats, doubles, site, ...)                                     \
  CLTOUR_WITH_VALUE(Type,                                                                      \
                    cltour_check_nan(cltour_item, CLTOUR_VALUE_HAS_NAN(floats, doubles), site, \
                                     cltour_nothing(), 0),                                     \
                    __VA_ARGS__)

CLTOUR_INLINE void cltour_check_24_bits(private cltour_Item* item, const private void* value,
                                        uint count, bool is_signed, uint site) {
  for (uint i = 0; i < count; ++i) {
    const uint bits = ((const private cltour_Word*)value)[i];
    if (CLTOUR_RARELY((bits + (is_signed ? 1 << 23 : 0)) >> 24 != 0))
      cltour_note(item, CLTOUR_NOT_PORTABLE, site, is_signed ? (long)(int)bits : (long)bits);
  }
}

// For a factor of mul24 or mad24.
#define CLTOUR_24_BITS(Type, count, is_signed, site, ...) \
  CLTOUR_WITH_VALUE(                                      \
      Type, cltour_check_24_bits(cltour_item, &cltour_value, count, is_signed, site), __VA_ARGS__)

CLTOUR_INLINE void cltour_not_portable_if(private cltour_Item* item, bool condition, uint site) {
  if (condition) cltour_note(item, CLTOUR_NOT_PORTABLE, site, 0);
}
