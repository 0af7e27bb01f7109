package dev.quadrille.plot.scene;

/** A point or direction in box coordinates, in which the axes form a box that is centered on the origin. */
public record Vector3(double x, double y, double z) {
    double get(int axis) {
        return axis == 0 ? x : axis == 1 ? y : z;
    }

    Vector3 with(int axis, double value) {
        return new Vector3(axis == 0 ? value : x, axis == 1 ? value : y, axis == 2 ? value : z);
    }

    Vector3 add(Vector3 other, double factor) {
        return new Vector3(x + factor * other.x, y + factor * other.y, z + factor * other.z);
    }

    double dot(Vector3 other) {
        return x * other.x + y * other.y + z * other.z;
    }

    Vector3 cross(Vector3 other) {
        return new Vector3(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
    }

    double length() {
        return Math.sqrt(dot(this));
    }
}
