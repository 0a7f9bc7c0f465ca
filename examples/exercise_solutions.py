"""Solutions to exercise.ipynb. Run this file to score them."""

import numpy as np

import capsule_lab as lab


def pose_matrix(x: float, y: float, angle: float, size: float) -> np.ndarray:
    cos, sin = size * np.cos(np.radians(angle)), size * np.sin(np.radians(angle))
    return np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]])


def part_to_whole(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    # A viewpoint V multiplies both poses on the left, and cancels: (V P)⁻¹ (V Q) = P⁻¹ Q.
    return np.linalg.inv(part) @ whole


def votes(u: np.ndarray, W: np.ndarray) -> np.ndarray:
    return np.einsum("ijdk,ik->ijd", W, u)  # Eq. 2


def squash(s: np.ndarray) -> np.ndarray:
    length = np.linalg.norm(s, axis=-1, keepdims=True)
    return s * length / (1 + length**2)  # Eq. 1, with one ‖s‖ cancelled so that 0 gives 0


def routing(u_hat: np.ndarray, iterations: int = 3) -> dict[str, list[np.ndarray]]:
    steps = {"b": [], "c": [], "s": [], "v": []}
    b = np.zeros(u_hat.shape[:2])  # line 2
    for _ in range(iterations):
        raised = np.exp(b - b.max(axis=1, keepdims=True))  # the same softmax, with no overflow
        c = raised / raised.sum(axis=1, keepdims=True)  # line 4
        s = (c[:, :, None] * u_hat).sum(axis=0)  # line 5
        v = squash(s)  # line 6
        for name, value in (("b", b), ("c", c), ("s", s), ("v", v)):
            steps[name].append(value.copy())
        b = b + (u_hat * v).sum(axis=2)  # line 7
    return steps


def margin_loss(v: np.ndarray, label: int) -> float:
    length = np.linalg.norm(v, axis=-1)
    T = np.arange(len(v)) == label
    costs = np.where(T, np.maximum(0, 0.9 - length) ** 2, 0.5 * np.maximum(0, length - 0.1) ** 2)
    return float(costs.sum())  # Eq. 4


if __name__ == "__main__":
    print(lab.score_homework(globals()))
