"""Training, sampling and inference. Models.java has the same programs."""

from backend import assign, jit, run_loop, xp

BATCH_SIZE = 64


def compute_softmax(logits):
    powers = xp.exp(logits - logits.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)


def step_adam(step, state, samples, targets):
    (w1, b1, w2, b2), means, variances = state
    x, y = samples[step % len(samples)], targets[step % len(targets)]
    hidden = xp.tanh(x @ w1 + b1)
    output_gradient = (hidden @ w2 + b2 - y) * (2 / y.size)
    hidden_gradient = (output_gradient @ w2.T) * (1 - hidden * hidden)
    gradients = x.T @ hidden_gradient, hidden_gradient.sum(0), hidden.T @ output_gradient, output_gradient.sum(0)
    means = [0.9 * mean + 0.1 * gradient for mean, gradient in zip(means, gradients)]
    variances = [0.999 * variance + 0.001 * gradient**2 for variance, gradient in zip(variances, gradients)]
    rate = 0.001 * (1 - 0.999 ** (step + 1)) ** 0.5 / (1 - 0.9 ** (step + 1))
    parameters = [p - rate * m / (xp.sqrt(v) + 1e-8) for p, m, v in zip(state[0], means, variances)]
    return parameters, means, variances


def train_adam(samples, targets, w1, w2):
    parameters = [w1, xp.zeros(w1.shape[1]), w2, xp.zeros(w2.shape[1])]
    moments = [xp.zeros(parameter.shape) for parameter in parameters]
    batches = (array.reshape(-1, BATCH_SIZE, array.shape[1]) for array in (samples, targets))
    return run_loop(step_adam, 600, (parameters, moments, moments), *batches)[0][0]


def step_viterbi(t, state, transitions, emissions):
    scores, predecessors = state
    candidates = scores[:, None] + transitions
    return candidates.max(0) + emissions[t], assign(predecessors, t, candidates.argmax(0))


def step_backtracking(index, path, predecessors):
    t = len(path) - 1 - index
    return assign(path, t - 1, predecessors[t, path[t]])


def decode_viterbi(transitions, emissions):
    initial = xp.zeros(len(transitions)), xp.zeros(emissions.shape, xp.int64)
    scores, predecessors = run_loop(step_viterbi, len(emissions), initial, transitions, emissions, in_place=True)
    path = assign(xp.zeros(len(emissions), xp.int64), -1, scores.argmax())
    return run_loop(step_backtracking, len(path) - 1, path, predecessors, in_place=True)


def step_metropolis(t, state, proposals, uniforms):
    x, log_density, total = state
    candidate = x + proposals[t]
    candidate_log_density = -((candidate**2 - 1) ** 2)
    accepted = xp.log(uniforms[t]) < candidate_log_density - log_density
    x = xp.where(accepted, candidate, x)
    return x, xp.where(accepted, candidate_log_density, log_density), total + x * x


def sample_metropolis(proposals, uniforms):
    step_count, chain_count = proposals.shape
    state = xp.ones(chain_count), xp.zeros(chain_count), xp.zeros(chain_count)
    return run_loop(step_metropolis, step_count, state, proposals, uniforms)[2] / step_count


def step_mixture(_, state, x):
    weights, means, variances = state
    responsibilities = compute_softmax(xp.log(weights) - 0.5 * xp.log(variances) - (x - means) ** 2 / (2 * variances))
    counts = responsibilities.sum(0)
    means = (responsibilities * x).sum(0) / counts
    return counts / len(x), means, (responsibilities * (x - means) ** 2).sum(0) / counts


def fit_mixture(x):
    return run_loop(step_mixture, 40, (xp.ones(4) / 4, xp.linspace(-2, 2, 4), xp.ones(4)), x)[1]


def step_als(_, items, ratings):
    ridge = 0.1 * xp.eye(items.shape[1])
    users = xp.linalg.solve(items.T @ items + ridge, (ratings @ items).T).T
    return xp.linalg.solve(users.T @ users + ridge, users.T @ ratings).T


def factorize_als(ratings, items):
    return run_loop(step_als, 300, items, ratings)


def step_kmeans(_, centers, points):
    labels = ((centers**2).sum(1) - 2 * (points @ centers.T)).argmin(1)
    membership = xp.eye(len(centers))[labels]
    return membership.T @ points / membership.sum(0)[:, None]


def cluster_kmeans(points):
    return run_loop(step_kmeans, 30, points[:10], points)


def step_kalman(t, state, dynamics, sensor, measurements, process_noise, sensor_noise):
    x, covariance, estimates = state
    x = dynamics @ x
    covariance = dynamics @ covariance @ dynamics.T + process_noise
    projected = sensor @ covariance
    gain = xp.linalg.solve(projected @ sensor.T + sensor_noise, projected).T
    x = x + gain @ (measurements[t] - sensor @ x)
    return x, covariance - gain @ projected, assign(estimates, t, x)


def filter_kalman(dynamics, sensor, measurements):
    n = len(dynamics)
    state = xp.zeros(n), xp.eye(n), xp.zeros((len(measurements), n))
    constants = dynamics, sensor, measurements, 0.01 * xp.eye(n), 0.5 * xp.eye(len(sensor))
    return run_loop(step_kalman, len(measurements), state, *constants, in_place=True)[2]


@jit
def compute_attention(queries, keys, values):
    return compute_softmax(queries @ keys.T / 8) @ values
