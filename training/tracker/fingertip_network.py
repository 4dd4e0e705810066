"""The network that finds a palm and a fingertip in a picture, beside a memory of the palm; and its loss."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ladon.models import fingertip
from ladon.models.fingertip import CELLS, OVERVIEW, SIZE, STRIDE, Lens
from ladon.vision.hands.hand import INDEX_TIP, WRIST
from ladon.vision.hands.palm_plane import FIT, RIGID

_WIDTHS = 32, 64, 112
_CELLS = torch.from_numpy(CELLS.view(float).reshape(-1, 2).T).float()
_VOTERS = functional.avg_pool2d(_CELLS.unflatten(1, (SIZE // STRIDE, -1)), 2).flatten(1)
_TO_PLANE = torch.from_numpy(FIT[:2].T).float()
_EDGES = torch.eye(2)[..., None, None] * (functional.pad(torch.ones(1, 1), (1, 1, 1, 1)) - 1 / 9)


def _layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Sequential):
    def forward(self, state: Tensor) -> Tensor:
        for layer in self:
            state = state + layer(state)
        return state


def _blocks(width: int, count: int) -> Residual:
    return Residual(*(_layer(width, width) for _ in range(count)))


class FingertipNetwork(nn.Module):
    """A U-Net of three levels. A hidden tip is placed by the size and set of the hand, which only the last one sees."""

    def __init__(self) -> None:
        super().__init__()
        fine, middle, coarse = _WIDTHS
        self.fine = nn.Sequential(_layer(8, 16, stride=2, kernel=4), _layer(16, fine, stride=2), _blocks(fine, 1))
        self.middle = nn.Sequential(_layer(fine, middle, stride=2), _blocks(middle, 2))
        self.coarse = nn.Sequential(_layer(middle, coarse, stride=2), _blocks(coarse, 2))
        self.summary = nn.Conv2d(coarse, coarse, 1)
        self.up = nn.Sequential(_blocks(coarse, 1), _layer(coarse, middle, kernel=1), nn.Upsample(scale_factor=2))
        self.merge = _blocks(middle, 2)
        self.back = nn.Sequential(_layer(middle, fine, kernel=1), nn.Upsample(scale_factor=2))
        self.last = _layer(fine, 32)
        self.head = nn.Conv2d(32, fingertip.ANSWERS, 1)
        self.head_joints = nn.Conv2d(middle, 2 * 3 * 21 + 1, 1)
        self.whole, self.head_squash = _layer(coarse, 32, stride=2), nn.Conv2d(32, 2, 2)
        nn.init.zeros_(self.head_squash.weight)

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The answers of each cell; both hands' joints, for which the cells vote; and the logit of a palm."""
        fine = self.fine(_contrasts(pictures).contiguous(memory_format=torch.channels_last))
        middle = self.middle(fine)
        coarse = self.coarse(middle)
        middle = self.merge(middle + self.up(coarse + self.summary(coarse.mean((2, 3), keepdim=True))))
        cells, votes = self.head(self.last(fine + self.back(middle))), self.head_joints(middle).flatten(2)
        offsets, weights = votes[:, 1:].unflatten(1, (2, 3, 21)).split([2, 1], 2)
        joints = ((_VOTERS[:, None] + 2 * STRIDE * offsets) * weights.softmax(-1)).sum(-1)
        # No one cell sees how a palm is slanted, so the whole picture corrects their votes.
        (palm, drawer), (along, across) = joints.chunk(2, 1), self.head_squash(self.whole(coarse)).chunk(2, 1)
        x, y = (palm - palm[..., RIGID].mean(3, keepdim=True)).chunk(2, 2)
        palm = palm + torch.cat([along * x + across * y, across * x - along * y], 2) / 4
        return cells.flatten(2), torch.cat([palm, drawer], 1), votes[:, :1].mean(2)


def _contrasts(pictures: Tensor) -> Tensor:
    """Brightness and white balance say nothing of where the finger is. Faint edges and changes do, so are magnified."""
    logs = (pictures + 10).log()
    centred = logs[:, :3] - logs[:, :3].mean((2, 3), keepdim=True)
    greys = logs.unflatten(1, (2, 3)).mean(2) - 4
    edges = functional.conv2d(greys, _EDGES, padding=1)
    overall = centred / (centred.abs().mean((1, 2, 3), keepdim=True) + 0.05)
    return torch.cat([overall, 2 * functional.softsign(torch.cat([30 * edges, 5 * (logs[:, :3] - logs[:, 3:])], 1))], 1)


def loss(lens: Lens, outputs: tuple[Tensor, ...], joints: Tensor, height: Tensor, cover: Tensor) -> Tensor:
    """The truth is as ``montage.Example`` has it, with NaN for what is absent or unknown."""
    (answers, found, presence), is_overview, tip = outputs, lens == OVERVIEW, joints[:, 1, :, INDEX_TIP]
    in_view = ((tip >= 0) & (tip <= SIZE - 1)).all(1, keepdim=True)  # NaN is not
    offsets = (tip.nan_to_num()[..., None] - _CELLS) / STRIDE
    near = (-offsets.square().sum(1) / 0.5).softmax(1) * in_view
    logits = functional.pad(answers[:, fingertip.LOGIT], (0, 1))  # the last class is "no finger"
    where = functional.cross_entropy(logits, torch.cat([near, (~in_view).float()], 1))

    # An offset is taught wherever the network looks, so that it is right where it is read.
    looked = answers[:, fingertip.LOGIT].detach().softmax(1) * (offsets.square().sum(1) < 9) * in_view
    miss, spread = _length(answers[:, fingertip.OFFSET] - offsets, 1), answers[:, fingertip.SPREAD]
    pointing = functional.normalize((tip - joints[:, 1, :, WRIST]).nan_to_num())
    direction = (answers[:, fingertip.DIRECTION] - pointing[..., None]).abs().sum(1)
    lift = _surprise(answers[:, fingertip.LIFT], (height[:, None] / fingertip.LIFT_SCALE).tanh().expand_as(near))
    of_the_tip = (1 if is_overview else 5) * (miss + lift / 3) + 0.2 * (spread + miss.detach() * (-spread).exp())
    covering = _surprise(answers[:, fingertip.HAND :], cover.nan_to_num()) * cover.isfinite()
    total = where + ((near + looked) / 2 * (of_the_tip + direction / 2)).sum(1).mean() + 5 * covering.mean()

    known = joints[:, :, :1].isfinite()
    misses = (found - joints.nan_to_num()) / lens.pixels_a_palm * known
    palm, drawer = _length(misses, 2).unbind(1)
    if not is_overview:  # the index finger's other joints say where a hidden tip is
        return total + 4 * drawer[:, 5:INDEX_TIP].mean()
    plane = misses[:, 0, :, RIGID]
    stretch = _stretch(joints[:, 0, :, RIGID].nan_to_num() / lens.pixels_a_palm @ _TO_PLANE, plane @ _TO_PLANE)
    of_the_palm = 8 * palm.mean() + 12 * _length(plane, 1).mean() + 4 * (4 * stretch).log1p().mean()
    return total + of_the_palm + 2 * drawer.mean() + _surprise(presence[:, 0], known[:, 0, 0, 0].float()).mean()


def _stretch(plane: Tensor, error: Tensor) -> Tensor:
    """The share by which a drawing is stretched if the map of its plane, 2 x 2, has this error."""
    undone = torch.linalg.solve(plane.mT @ plane + 0.02 * torch.eye(2), plane.mT) @ error
    return _length(torch.stack([undone[:, 0, 0] - undone[:, 1, 1], undone[:, 0, 1] + undone[:, 1, 0]], 1), 1)


def _length(vectors: Tensor, axis: int) -> Tensor:
    return (vectors.square().sum(axis) + 1e-5).sqrt()


def _surprise(logits: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")
