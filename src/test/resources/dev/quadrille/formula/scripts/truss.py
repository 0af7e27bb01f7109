import numpy as np
import numpy.linalg as la

nodes = np.array([[0, 0], [1, 0], [2, 0], [0.5, 0.8], [1.5, 0.8]])
bars = [(0, 1), (1, 2), (0, 3), (3, 1), (1, 4), (4, 2), (3, 4)]
EA = 2.1e5
ndof = nodes.size
K = np.zeros((ndof, ndof))
for a, b in bars:
    dx, dy = nodes[b] - nodes[a]
    L = np.hypot(dx, dy)
    t = np.array([-dx, -dy, dx, dy]) / L
    dofs = [2 * a, 2 * a + 1, 2 * b, 2 * b + 1]
    K[np.ix_(dofs, dofs)] += EA / L * np.outer(t, t)
F = np.zeros(ndof)
F[3] = -1e3
fixed = [0, 1, 5]
free = np.setdiff1d(np.arange(ndof), fixed)
try:
    la.cholesky(K - np.eye(ndof))
except la.LinAlgError:
    print("unconstrained stiffness is singular")
u = np.zeros_like(F)
u[free] = la.solve(K[free][:, free], F[free])
reactions = (K @ u - F)[fixed]
disp = u.reshape(-1, 2)
ends = np.array(bars)
strain = (
    la.norm(np.diff((nodes + disp)[ends], axis=1).squeeze(), axis=1)
    / la.norm(nodes[ends[:, 1]] - nodes[ends[:, 0]], axis=1)
    - 1
)
for i, (bar, s) in enumerate(zip(bars, strain), 1):
    print(f"{i:2d} {str(bar):>8} {EA * s:10.2f} {'tension' if s > 0 else 'compression'}")
print("max displacement", abs(disp).max().round(6), "cond %.3e" % la.cond(K[np.ix_(free, free)]))  # noqa: UP031
