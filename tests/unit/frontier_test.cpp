#include "replay/record/frontier.hpp"

#include <gtest/gtest.h>

namespace hiptape {
namespace {

// Two calls on one stream, whose work is its items 1 and 2.
const Coverage::Racer kFirst{{.done = 1, .thread = {}}, 1};
const Coverage::Racer kSecond{{.done = 2, .thread = {}}, 2};

// The two excepted calls, as "first second", whichever way round the points are merged.
std::string excepted(const Coverage& a, const Coverage& b) {
  std::string answers[2];
  for (const bool swapped : {false, true}) {
    Coverage merged = swapped ? b : a;
    merged.merge(swapped ? a : b);
    EXPECT_EQ(merged.count, std::max(a.count, b.count));
    answers[swapped ? 1 : 0] =
        std::string(merged.excepts(kFirst.issuer) ? "first " : "") + (merged.excepts(kSecond.issuer) ? "second" : "");
  }
  EXPECT_EQ(answers[0], answers[1]);
  return answers[0];
}

TEST(Coverage, KeepsAnExceptionUnlessTheOtherPointCoversThatWork) {
  const Coverage both_under_way{3, {kFirst, kSecond}};
  EXPECT_EQ(excepted(both_under_way, {}), "first second");
  EXPECT_EQ(excepted(both_under_way, {1, {kFirst}}), "first second");
  EXPECT_EQ(excepted(both_under_way, {1}), "second");
  EXPECT_EQ(excepted(both_under_way, {4, {kFirst}}), "first ");
  EXPECT_EQ(excepted(both_under_way, {3}), "");
}

}  // namespace
}  // namespace hiptape
