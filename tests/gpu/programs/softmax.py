"""Runs a Triton kernel with two block sizes, which produces two cubins with the same kernel name."""
import torch
import triton
import triton.language as tl


@triton.jit
def softmax(out, values, width, block: tl.constexpr):
    columns = tl.arange(0, block)
    at = tl.program_id(0) * width + columns
    row = tl.load(values + at, mask=columns < width, other=-float("inf"))
    weights = tl.exp(row - tl.max(row, axis=0))
    tl.store(out + at, weights / tl.sum(weights, axis=0), mask=columns < width)


torch.manual_seed(1)
for size in (781, 3000):
    scores = torch.rand(600, size).cuda()
    result = torch.empty_like(scores)
    for _ in range(2):
        softmax[(600,)](result, scores, size, triton.next_power_of_2(size))
    print(f"{result.cpu().sum().item():.1f}")
