import numpy as np

height, width = 48, 64
y, x = np.mgrid[0:height, 0:width]
disc = (x - 40) ** 2 + (y - 20) ** 2 < 100
image = np.where(disc, 200, 40).astype(np.uint8)
image[30:40, 5:25] = 120
rgb = np.dstack([image, image // 2, 255 - image])
gray = rgb[..., :3] @ np.array([0.299, 0.587, 0.114])
kernel = np.array([[1, 0, -1], [2, 0, -2], [1, 0, -1]], dtype=float)
padded = np.pad(gray, 1, mode="edge")
gx = np.zeros_like(gray)
gy = np.zeros_like(gray)
for i, j in np.ndindex(3, 3):
    patch = padded[i : i + height, j : j + width]
    gx += kernel[i, j] * patch
    gy += kernel.T[i, j] * patch
magnitude = np.hypot(gx, gy)
edges = magnitude > 0.5 * magnitude.max()
histogram = np.bincount(image.ravel(), minlength=256)
cdf = histogram.cumsum() / image.size
equalized = (cdf[image] * 255).astype(np.uint8)
rows, cols = np.nonzero(disc)
box = (rows.min(), rows.max(), cols.min(), cols.max())
peak = np.unravel_index(np.argmax(np.round(magnitude, 6)), magnitude.shape)
small = gray.reshape(height // 4, 4, width // 4, 4).mean(axis=(1, 3))
rotated = np.rot90(np.fliplr(small))
spectrum = np.abs(np.fft.fftshift(np.fft.fft2(gray)))
levels, counts = np.unique(image, return_counts=True)
print("edge pixels:", int(edges.sum()), "of", edges.size, image.dtype)
print(f"centre: {rows.mean():.2f} {cols.mean():.2f}")
