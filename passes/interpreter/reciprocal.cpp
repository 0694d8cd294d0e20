// A bit-exact model of the hardware's approximate reciprocal.
//
// Integer division by a run-time value starts from this estimate and then corrects the quotient
// with predicated instructions, so the last bit of the estimate determines the thread counts of
// those instructions. The hardware interpolates one of 128 quadratic segments using a truncated
// square, in the form that the envytools project describes for earlier GPUs. These coefficients are
// the only ones of that form that reproduce the results of an H200 for all 2^23 significands.
#include <array>

#include "passes/interpreter/floating.h"

namespace warplint::interpreter {
namespace {

struct QuadraticSegment {
  int64_t constant;
  int64_t linear;
  int64_t quadratic;
};

constexpr std::array<QuadraticSegment, 128> kSegments{{
    {67108862, 65534, 1013}, {66588640, 64522, 989}, {66076420, 63533, 966}, {65572019, 62567, 945},
    {65075260, 61622, 923},  {64585974, 60699, 902}, {64103990, 59797, 883}, {63629144, 58914, 863},
    {63161282, 58051, 845},  {62700252, 57207, 827}, {62245903, 56381, 809}, {61798089, 55572, 791},
    {61356675, 54781, 774},  {60921522, 54007, 758}, {60492497, 53249, 742}, {60069472, 52507, 727},
    {59652323, 51780, 711},  {59240928, 51068, 696}, {58835168, 50371, 682}, {58434928, 49688, 669},
    {58040097, 49019, 656},  {57650567, 48363, 642}, {57266229, 47721, 631}, {56886984, 47091, 618},
    {56512727, 46473, 605},  {56143364, 45868, 594}, {55778796, 45274, 582}, {55418932, 44692, 572},
    {55063684, 44121, 561},  {54712959, 43560, 549}, {54366675, 43011, 540}, {54024745, 42471, 529},
    {53687091, 41942, 519},  {53353631, 41423, 510}, {53024286, 40913, 501}, {52698985, 40412, 490},
    {52377649, 39921, 482},  {52060210, 39439, 474}, {51746594, 38965, 465}, {51436735, 38500, 457},
    {51130563, 38043, 449},  {50828015, 37594, 441}, {50529027, 37153, 433}, {50233536, 36720, 426},
    {49941480, 36294, 418},  {49652801, 35876, 412}, {49367440, 35464, 403}, {49085340, 35060, 397},
    {48806447, 34663, 390},  {48530703, 34272, 383}, {48258058, 33888, 377}, {47988462, 33511, 371},
    {47721859, 33140, 366},  {47458202, 32774, 358}, {47197442, 32415, 353}, {46939532, 32062, 348},
    {46684427, 31714, 341},  {46432080, 31373, 337}, {46182444, 31036, 331}, {45935478, 30705, 326},
    {45691141, 30379, 320},  {45449390, 30059, 316}, {45210183, 29743, 310}, {44973479, 29432, 305},
    {44739242, 29127, 302},  {44507434, 28826, 297}, {44278014, 28529, 291}, {44050946, 28237, 287},
    {43826197, 27950, 283},  {43603728, 27667, 279}, {43383508, 27388, 274}, {43165501, 27114, 271},
    {42949673, 26843, 266},  {42735993, 26577, 263}, {42524428, 26314, 258}, {42314948, 26056, 256},
    {42107523, 25801, 251},  {41902120, 25550, 248}, {41698712, 25302, 243}, {41497268, 25058, 240},
    {41297762, 24818, 237},  {41100166, 24581, 233}, {40904451, 24348, 231}, {40710591, 24117, 226},
    {40518559, 23890, 223},  {40328331, 23667, 222}, {40139881, 23446, 218}, {39953184, 23228, 214},
    {39768216, 23014, 212},  {39584953, 22802, 208}, {39403369, 22593, 205}, {39223446, 22388, 204},
    {39045157, 22184, 199},  {38868482, 21984, 197}, {38693399, 21787, 196}, {38519886, 21592, 193},
    {38347922, 21399, 189},  {38177487, 21209, 186}, {38008561, 21022, 184}, {37841121, 20837, 182},
    {37675152, 20655, 180},  {37510631, 20475, 178}, {37347541, 20297, 175}, {37185864, 20122, 173},
    {37025580, 19949, 171},  {36866671, 19778, 169}, {36709122, 19609, 166}, {36552913, 19443, 165},
    {36398028, 19278, 161},  {36244450, 19116, 160}, {36092162, 18956, 159}, {35941149, 18797, 155},
    {35791394, 18641, 154},  {35642882, 18487, 153}, {35495597, 18334, 150}, {35349526, 18184, 149},
    {35204650, 18035, 147},  {35060957, 17888, 145}, {34918434, 17743, 143}, {34777062, 17600, 143},
    {34636833, 17458, 140},  {34497730, 17318, 138}, {34359739, 17180, 137}, {34222847, 17043, 135},
    {34087042, 16908, 133},  {33952311, 16775, 132}, {33818639, 16643, 131}, {33686017, 16513, 130},
}};

constexpr int64_t kRoundingBias = 0x47e7;

/// Squares `fraction` as the hardware does: each partial product is truncated before the sum.
int64_t computeTruncatedSquare(uint32_t fraction) {
  uint32_t sum = 0;
  for (const unsigned bit : SetBits(fraction)) sum += fraction >> (16 - bit);
  return sum / 2;
}

}  // namespace

uint32_t computeHardwareReciprocal(uint32_t bits) {
  constexpr uint32_t kInfinity = 0x7f800000;
  const uint32_t sign = bits & 1U << 31;
  const uint32_t magnitude = bits ^ sign;
  const int64_t exponent = magnitude >> 23;
  if (magnitude > kInfinity) return 0x7fffffff;
  if (exponent == 0) return sign | kInfinity;
  const QuadraticSegment& segment = kSegments[bits >> 16 & 127];
  const uint32_t fraction = bits & 0xffff;
  const int64_t significand =
      ((segment.constant << 13) - segment.linear * fraction +
       segment.quadratic * computeTruncatedSquare(fraction) + kRoundingBias) >>
      15;
  // The leading one of the significand increments the exponent. Denormal results are flushed to
  // zero.
  const int64_t result = (252 - exponent) * (1 << 23) + significand;
  return sign | (result < 1 << 23 ? 0 : static_cast<uint32_t>(result));
}

}  // namespace warplint::interpreter
