#include "values/expression.h"

#include <array>
#include <cmath>
#include <limits>

#include "warren/envelope.h"
#include "warren/text.h"

namespace warren::authoring {
namespace {

using Outcome = std::optional<Number>;

constexpr std::uint64_t kLargest = std::numeric_limits<std::uint64_t>::max();
constexpr int kMaxDepth = 100;
/// Binary operators, loosest first.
constexpr std::array<std::string_view, 4> kLevels = {"|", "&", "+-", "*/"};

Number Negate(const Number& value) {
  return value.whole ? Number::Whole(!value.negative, value.magnitude) : Number::Real(-value.real);
}

Number Add(const Number& a, const Number& b) {
  if (a.whole && b.whole) {
    if (a.negative != b.negative) {
      return a.magnitude >= b.magnitude ? Number::Whole(a.negative, a.magnitude - b.magnitude)
                                        : Number::Whole(b.negative, b.magnitude - a.magnitude);
    }
    if (a.magnitude <= kLargest - b.magnitude) {
      return Number::Whole(a.negative, a.magnitude + b.magnitude);
    }
  }
  return Number::Real(a.real + b.real);
}

Number Multiply(const Number& a, const Number& b) {
  if (a.whole && b.whole && (b.magnitude == 0 || a.magnitude <= kLargest / b.magnitude)) {
    return Number::Whole(a.negative != b.negative, a.magnitude * b.magnitude);
  }
  return Number::Real(a.real * b.real);
}

// Never truncates: 1 / 2 is 0.5, which an integer field then refuses.
Number Divide(const Number& a, const Number& b) {
  if (a.whole && b.whole && a.magnitude % b.magnitude == 0) {
    return Number::Whole(a.negative != b.negative, a.magnitude / b.magnitude);
  }
  return Number::Real(a.real / b.real);
}

Number FromBits(bool negative, std::uint64_t bits) {
  Number number = Number::Whole(negative, negative ? ~bits + 1 : bits);
  number.mask = true;
  return number;
}

class Evaluator {
 public:
  Evaluator(const YamlNode& scalar, Names& names, Reporter& reporter)
      : scalar_(scalar), names_(names), reporter_(reporter), rest_(Trim(scalar.Text())) {}

  Outcome Run() {
    if (!rest_.starts_with("<%=") || !rest_.ends_with("%>")) {
      return Fail("an expression must be the whole value, written '<%= ... %>'");
    }
    rest_ = rest_.substr(3, rest_.size() - 5);
    const Outcome value = Binary(0);
    return !value || Trim(rest_).empty() ? value : Unexpected();
  }

 private:
  Outcome Fail(std::string message) {
    reporter_.Error(code::kExpression, scalar_, std::move(message));
    return std::nullopt;
  }

  Outcome Unexpected() {
    if (Trim(rest_).empty()) return Fail("the expression ends too soon; complete it");
    return Fail(Cat(Quote(Trim(rest_)),
                    " is not allowed in an expression; use numbers, enum constants, "
                    "Zlib::crc32('text'), brackets and | & ~ + - * /"));
  }

  // Consumes and returns the next character if it is one of `set`.
  char Take(std::string_view set) {
    while (rest_.starts_with(' ') || rest_.starts_with('\t')) rest_.remove_prefix(1);
    if (rest_.empty() || set.find(rest_.front()) == std::string_view::npos) return '\0';
    const char taken = rest_.front();
    rest_.remove_prefix(1);
    return taken;
  }

  Outcome Binary(std::size_t level) {
    if (level == kLevels.size()) return Unary();
    Outcome left = Binary(level + 1);
    while (left) {
      const char operation = Take(kLevels[level]);
      if (operation == '\0') break;
      const Outcome right = Binary(level + 1);
      left = right ? Combine(operation, *left, *right) : right;
      if (left && !std::isfinite(left->real)) return Fail("the result is too large for any field");
    }
    return left;
  }

  Outcome Combine(char operation, const Number& a, const Number& b) {
    if (operation == '+') return Add(a, b);
    if (operation == '-') return Add(a, Negate(b));
    if (operation == '*') return Multiply(a, b);
    if (operation == '/')
      return b.real == 0 ? Fail("the expression divides by zero") : Divide(a, b);
    if (!a.whole || !b.whole) return Fail("'|' and '&' need whole numbers");
    if (operation == '|') return FromBits(a.negative || b.negative, a.Bits() | b.Bits());
    return FromBits(a.negative && b.negative, a.Bits() & b.Bits());
  }

  Outcome Unary() {
    const char prefix = Take("+-~(");
    if (prefix == '\0') return Operand();
    if (++depth_ > kMaxDepth) return Fail("the expression nests too deeply; simplify it");
    const Outcome value = prefix == '(' ? Binary(0) : Unary();
    --depth_;
    if (!value || prefix == '+') return value;
    if (prefix == '(') return Take(")") != '\0' ? value : Unexpected();
    if (prefix == '-') return Negate(*value);
    return value->whole ? FromBits(!value->negative, ~value->Bits())
                        : Fail("'~' needs a whole number");
  }

  Outcome Operand() {
    if (rest_.empty()) return Unexpected();
    if (IsDigit(rest_.front()) || rest_.front() == '.') return Literal();
    std::size_t size = 0;
    while (size < rest_.size() &&
           (IsWordCharacter(rest_[size]) || rest_[size] == ':' || rest_[size] == '.')) {
      ++size;
    }
    const std::string_view name = rest_.substr(0, size);
    if (name == "Zlib::crc32" || name == "::Zlib::crc32" || name == "Zlib.crc32") {
      rest_.remove_prefix(size);
      return Checksum();
    }
    const std::string_view after = Trim(rest_.substr(size));
    if (name.empty() || name.find('.') != std::string_view::npos ||
        (!after.empty() && std::string_view("|&+-*/)").find(after[0]) == std::string_view::npos)) {
      return Unexpected();
    }
    rest_.remove_prefix(size);
    const std::optional<std::int64_t> value = names_.Constant(name, scalar_);
    return value ? Outcome(Number::Whole(*value)) : std::nullopt;
  }

  Outcome Literal() {
    const bool hex = rest_.starts_with("0x") || rest_.starts_with("0X");
    std::size_t size = 1;
    for (; size < rest_.size(); ++size) {
      const char c = rest_[size];
      const bool after_e = !hex && (rest_[size - 1] == 'e' || rest_[size - 1] == 'E');
      if (!IsWordCharacter(c) && c != '.' && !(after_e && (c == '+' || c == '-'))) break;
    }
    const Outcome value = ParseNumber(rest_.substr(0, size));
    if (!value) return Unexpected();
    if (value->overflow) return Fail(Quote(rest_.substr(0, size)) + " does not fit any field");
    rest_.remove_prefix(size);
    return value;
  }

  Outcome Checksum() {
    const char quote = Take("(") != '\0' ? Take("'\"") : '\0';
    const std::size_t end = rest_.find(quote);
    if (quote == '\0' || end == std::string_view::npos) {
      return Fail("crc32 needs text in quotes, as in Zlib::crc32('text')");
    }
    const std::string_view text = rest_.substr(0, end);
    if (text.find('\\') != std::string_view::npos ||
        (quote == '"' && text.find("#{") != std::string_view::npos)) {
      return Fail("crc32 takes plain text, without '\\' or '#{'");
    }
    rest_.remove_prefix(end + 1);
    return Take(")") != '\0' ? Number::Whole(false, Crc32(text)) : Unexpected();
  }

  const YamlNode& scalar_;
  Names& names_;
  Reporter& reporter_;
  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace

bool HasExpression(const YamlNode& scalar) {
  return scalar.Text().find("<%") != std::string_view::npos;
}

std::optional<Number> EvaluateExpression(const YamlNode& scalar, Names& names, Reporter& reporter) {
  return Evaluator(scalar, names, reporter).Run();
}

}  // namespace warren::authoring
