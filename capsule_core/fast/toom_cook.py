"""The three matrices of a Toom–Cook convolution.

Along one axis, a 9-tap filter g with stride 2 turns 19 values d into 6 outputs with 54 products.
It splits into a 5-tap filter on the even values and a 4-tap filter on the odd ones. Each is a
polynomial product in disguise, so evaluating at 10 and at 9 points does it with 19 products:

    output = OUTPUT @ ((KERNEL @ g) * (DATA @ d))

On two axes that is 361 products in place of 2916, for each pair of channels.
"""

import numpy as np
from numpy.typing import NDArray

TAPS, VALUES, OUTPUTS = 9, 19, 6

# Points near ±1 keep the matrices well conditioned. The last point is always infinity.
_POINTS = (0, 1, -1, 1 / 2, -1 / 2, 2, -2, 3 / 4, -4 / 3)

Matrix = NDArray[np.float64]


def _vandermonde(points: int, coefficients: int) -> Matrix:
    """Evaluates a polynomial. Its value "at infinity" is its leading coefficient."""
    finite = np.vander(_POINTS[: points - 1], coefficients, increasing=True)
    return np.vstack([finite, np.eye(coefficients)[-1]])


def _matrices() -> tuple[Matrix, Matrix, Matrix]:
    data, kernel = np.zeros((VALUES, VALUES)), np.zeros((VALUES, TAPS))
    output = np.zeros((OUTPUTS, VALUES))
    for parity, taps, products in ((0, 5, slice(0, 10)), (1, 4, slice(10, 19))):
        points = OUTPUTS + taps - 1
        data[products, parity::2] = np.linalg.inv(_vandermonde(points, points)).T
        kernel[products, parity::2] = _vandermonde(points, taps)
        output[:, products] = _vandermonde(points, OUTPUTS).T
    return data, kernel, output


DATA, KERNEL, OUTPUT = _matrices()
