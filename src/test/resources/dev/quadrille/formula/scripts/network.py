import numpy as np

rng = np.random.default_rng(0)
X = rng.uniform(-1, 1, (120, 2))
y = (X[:, 0] * X[:, 1] > 0).astype(int)
Y = np.eye(2)[y]
W1, b1 = rng.standard_normal((2, 8)), np.zeros(8)
W2, b2 = rng.standard_normal((8, 2)) * 0.5, np.zeros(2)


def softmax(z):
    e = np.exp(z - z.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


def forward(inputs, slope=0.0):
    hidden = inputs @ W1 + b1
    hidden = np.maximum(hidden, slope * hidden)
    return hidden, softmax(hidden @ W2 + b2)


losses = []
for epoch in range(30):
    H, P = forward(X)
    losses.append(-np.mean(np.log(P[np.arange(len(y)), y] + 1e-12)))
    dZ = (P - Y) / X.shape[0]
    dH = (dZ @ W2.T) * (H > 0)
    gradients = [X.T @ dH, dH.sum(axis=0), H.T @ dZ, np.sum(dZ, axis=0)]
    rate = 0.5 if epoch < 20 else 0.1
    for parameter, gradient in zip([W1, b1, W2, b2], gradients):
        parameter -= rate * np.clip(gradient, -1, 1)
    if epoch % 10 == 0:
        print(f"epoch {epoch:3d} loss {losses[-1]:.4f}")
accuracy = np.mean(forward(X)[1].argmax(axis=1) == y)
print(f"accuracy {accuracy:.1%}")
