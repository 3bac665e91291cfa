"""The paper's equations in plain NumPy and double precision, one sequence and one step at a time."""

import numpy as np


def sigma(a):
    return 1 / (1 + np.exp(-a))


def gru_step(x, h, _, W, U, b):
    (W_z, W_r, W_h), (U_z, U_r, U_h), (b_z, b_r, b_h) = (np.split(matrix.T, 3) for matrix in (W, U, b))
    r = sigma(W_r @ x + U_r @ h + b_r)
    z = sigma(W_z @ x + U_z @ h + b_z)
    s = np.tanh(W_h @ x + U_h @ (r * h) + b_h)
    return (1 - z) * h + z * s, None


def lstm_step(x, h, C, W, U, b):
    (W_f, W_i, W_c, W_o), (b_f, b_i, b_c, b_o) = np.split(np.vstack([U, W]).T, 4), np.split(b, 4)
    hx = np.concatenate([h, x])
    f = sigma(W_f @ hx + b_f)
    i = sigma(W_i @ hx + b_i)
    C = f * C + i * np.tanh(W_c @ hx + b_c)
    o = sigma(W_o @ hx + b_o)
    return o * np.tanh(C), C


def layer_output(cell, reads_backward, mask, x, W, U, b):
    step, width = {"gru": gru_step, "lstm": lstm_step}[cell], U.shape[1]
    y = np.zeros((*mask.shape, len(reads_backward), width))
    for d, backward in enumerate(reads_backward):
        for row in range(len(x)):
            h = C = np.zeros(width)
            for t in np.flatnonzero(mask[row])[:: -1 if backward else 1]:
                h, C = step(x[row, t].astype(float), h, C, W[d], U[d], b[d])
                y[row, t, d] = h
    return y.reshape(*mask.shape, -1)
