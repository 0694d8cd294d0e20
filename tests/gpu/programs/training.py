"""Trains a small PyTorch network for a few steps, then runs some tensor operations."""
import torch

torch.manual_seed(1)
model = torch.nn.Sequential(
    torch.nn.Embedding(1000, 192), torch.nn.LayerNorm(192), torch.nn.Linear(192, 320), torch.nn.GELU(),
    torch.nn.Dropout(0.1), torch.nn.Linear(320, 50)).cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
tokens = torch.randint(1000, (700,), device="cuda")
for _ in range(3):
    loss = torch.nn.functional.cross_entropy(model(tokens), tokens % 50)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
table = torch.rand(300, 500, device="cuda")
summary = torch.cat([table.t().contiguous().sum(0), table.softmax(1).cumsum(1).amax(1),
                     table.sort().values[0]])
print(f"{loss.item():.3f} {summary.sum().item():.1f}")
