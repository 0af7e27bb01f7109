import numpy as np

np.random.seed(3)
k = 3
true_centers = np.array([[0, 0], [5, 5], [-4, 6]])
points = np.vstack([center + np.random.randn(40, 2) for center in true_centers])
np.random.shuffle(points)
centers = points[np.random.choice(len(points), k, replace=False)]


def squared_distances(a, b):
    return (a**2).sum(axis=1)[:, None] - 2 * a @ b.T + (b**2).sum(axis=1)


for iteration in range(50):  # noqa: B007
    labels = np.argmin(squared_distances(points, centers), axis=1)
    previous = centers.copy()
    for j in range(k):
        if np.any(labels == j):
            centers[j] = points[labels == j].mean(axis=0)
    if np.allclose(centers, previous):
        break
counts = np.bincount(labels, minlength=k)
distances = np.linalg.norm(points - centers[labels], axis=1)
inertia = float(np.sum(distances**2))
farthest = points[distances.argmax()]
pairwise = np.linalg.norm(centers[:, None, :] - centers[None, :, :], axis=2)
np.fill_diagonal(pairwise, np.inf)
separation = pairwise.min(axis=1)
nearest = np.argsort(squared_distances(points[:5], points), axis=1)[:, 1:4]
confusion = np.zeros((k, k), dtype=int)
for actual, predicted in zip(labels[:5], labels[nearest[:, 0]]):
    confusion[actual, predicted] += 1
print("iterations:", iteration + 1, "inertia:", round(inertia, 3))
