#include "portable_functions.h"

#include <lauxlib.h>
#include <lualib.h>

#include <cmath>

#include "warren/portable_math.h"

namespace warren::lua {
namespace {

template <double (*kFunction)(double)>
int OfOneNumber(lua_State* lua) {
  lua_pushnumber(lua, kFunction(luaL_checknumber(lua, 1)));
  return 1;
}

int ArcTangent(lua_State* lua) {
  const double y = luaL_checknumber(lua, 1);
  lua_pushnumber(lua, portable::Atan2(y, luaL_optnumber(lua, 2, 1)));
  return 1;
}

/// Whole when `x` is a whole power of the base, as scripts that count digits or bits expect.
double LogarithmTo(double base, double x) {
  const double quotient = portable::Log(x) / portable::Log(base);
  const double whole = std::round(quotient);
  if (!(std::abs(whole) < 1024) || std::abs(whole - quotient) > 1e-9) return quotient;
  double power = 1;
  for (auto left = static_cast<int>(std::abs(whole)); left > 0; --left) power *= base;
  return (whole < 0 ? 1 / power : power) == x ? whole : quotient;
}

int Logarithm(lua_State* lua) {
  const double x = luaL_checknumber(lua, 1);
  const bool natural = lua_isnoneornil(lua, 2);
  lua_pushnumber(lua, natural ? portable::Log(x) : LogarithmTo(luaL_checknumber(lua, 2), x));
  return 1;
}

}  // namespace

void OpenPortableFunctions(lua_State* lua) {
  static constexpr luaL_Reg kOwn[] = {{"acos", OfOneNumber<portable::Acos>},
                                      {"asin", OfOneNumber<portable::Asin>},
                                      {"atan", ArcTangent},
                                      {"cos", OfOneNumber<portable::Cos>},
                                      {"exp", OfOneNumber<portable::Exp>},
                                      {"log", Logarithm},
                                      {"sin", OfOneNumber<portable::Sin>},
                                      {"tan", OfOneNumber<portable::Tan>},
                                      {}};
  luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, 0);
  luaL_setfuncs(lua, kOwn, 0);
  lua_pop(lua, 1);
}

}  // namespace warren::lua
