#pragma once

// Functions that give the same bits on every platform, which those of the C library do not. Each is
// within a few units of a double's last place, and treats zeros, infinities and NaN as <cmath>
// does. `std::sqrt`, `std::fmod` and the functions that round are the same everywhere already.
namespace warren::portable {

/// These lose accuracy beyond two billion radians.
double Sin(double radians);
double Cos(double radians);
double Tan(double radians);

double Asin(double sine);
double Acos(double cosine);
double Atan2(double y, double x);

double Exp(double x);
/// The natural logarithm.
double Log(double x);

double Hypot(double x, double y);

}  // namespace warren::portable
