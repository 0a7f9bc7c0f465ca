"""The paper again, in float64 NumPy and explicit loops. It shares no code with the library."""

import numpy as np


def squash(s):
    squared = float(np.sum(s * s))
    return s if squared == 0 else squared / (1 + squared) * s / np.sqrt(squared)


def route(u_hat, iterations):
    """Procedure 1 for one image's votes, (I, J, D). Each quantity gains an axis of iterations."""
    u_hat = np.asarray(u_hat, dtype=np.float64)
    inputs, outputs, _ = u_hat.shape
    record = {"b": [], "c": [], "s": [], "v": [], "agreement": []}
    b = np.zeros((inputs, outputs))
    for _ in range(iterations):
        c = np.array([np.exp(b_i - b_i.max()) / np.exp(b_i - b_i.max()).sum() for b_i in b])
        s = np.array([sum(c[i, j] * u_hat[i, j] for i in range(inputs)) for j in range(outputs)])
        v = np.array([squash(s_j) for s_j in s])
        agreement = np.array([[u_hat[i, j] @ v[j] for j in range(outputs)] for i in range(inputs)])
        for name, value in zip(record, (b, c, s, v, agreement), strict=True):
            record[name].append(value)
        b = b + agreement
    return {name: np.array(values) for name, values in record.items()}


def convolve(maps, weight, bias, stride):
    size = weight.shape[-1]
    starts = range(0, maps.shape[-1] - size + 1, stride)
    cells = [
        [np.tensordot(weight, maps[:, y : y + size, x : x + size], 3) + bias for x in starts]
        for y in starts
    ]
    return np.array(cells).transpose(2, 0, 1)


def primary_capsules(weights, image, dimensions):
    features = np.maximum(convolve(image, weights["conv1.weight"], weights["conv1.bias"], 1), 0)
    maps = convolve(features, weights["primary.weight"], weights["primary.bias"], 2)
    return np.array(
        [
            squash(maps[channel : channel + dimensions, row, column])
            for channel in range(0, len(maps), dimensions)
            for row in range(maps.shape[1])
            for column in range(maps.shape[2])
        ]
    )


def votes(W, u):
    return np.array([[W_ij @ u_i for W_ij in W_i] for W_i, u_i in zip(W, u, strict=True)])
