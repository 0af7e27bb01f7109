import numpy as np

links = np.array([(0, 1), (0, 2), (1, 2), (2, 0), (3, 2), (4, 3), (4, 5), (5, 4), (5, 0)])
n = links.max() + 1
A = np.zeros((n, n))
A[links[:, 0], links[:, 1]] = 1
degree = np.zeros(n, dtype=int)
np.add.at(degree, links[:, 1], 1)
P = A / A.sum(axis=1, keepdims=True)
score = np.full(n, 1 / n)
for _ in range(200):
    updated = 0.85 * score @ P + 0.15 / n
    if np.abs(updated - score).sum() < 1e-10:
        break
    score = updated
order = np.argsort(-score)[:3]
S = np.maximum(A, A.T)
distance = np.where(S > 0, 1.0, np.inf)
distance[np.diag_indices(n)] = 0
for k in range(n):
    np.minimum(distance, distance[:, k, None] + distance[None, k, :], out=distance)
laplacian = np.diag(S.sum(axis=0)) - S
spectrum = np.linalg.eigvalsh(laplacian)
triangles = np.trace(np.linalg.matrix_power(S, 3)) // 6
visited = {0}
frontier = [0]
while frontier:
    node = frontier.pop(0)
    for neighbor in np.flatnonzero(A[node]):
        if neighbor not in visited:
            visited.add(neighbor)
            frontier.append(neighbor)
core = S[np.ix_(order, order)]
print("top:", order.tolist(), "reached:", len(visited), "diameter:", int(distance.max()))
