import numpy as np


class Dense:
    """A fully connected layer."""

    def __init__(self, n_in: int, n_out: int, rng):
        self.W = rng.standard_normal((n_in, n_out)) * np.sqrt(2 / n_in)
        self.b = np.zeros(n_out)

    def forward(self, x: np.ndarray) -> np.ndarray:
        self.x = x
        return x @ self.W + self.b

    def backward(self, g, lr=0.1):
        gx = g @ self.W.T
        self.W -= lr * self.x.T @ g
        self.b -= lr * g.sum(axis=0)
        return gx


class Tanh(Dense):
    def __init__(self):
        pass

    def forward(self, x):
        self.y = np.tanh(x)
        return self.y

    def backward(self, g, **kwargs):
        return g * (1 - self.y**2)


rng = np.random.RandomState(0)
X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], dtype=float)
y = np.array([[0], [1], [1], [0]])
net = [Dense(2, 6, rng), Tanh(), Dense(6, 1, rng)]
for epoch in range(1, 51):
    out = X
    for layer in net:
        out = layer.forward(out)
    grad = 2 * (out - y) / len(X)
    for layer in net[::-1]:
        grad = layer.backward(grad, lr=0.2)
    if epoch % 50 == 0:
        print("epoch %4d loss %.5f" % (epoch, np.mean((out - y) ** 2)))  # noqa: UP031
print(np.round(out.T, 2), sum(layer.W.size for layer in net if hasattr(layer, "W")))
