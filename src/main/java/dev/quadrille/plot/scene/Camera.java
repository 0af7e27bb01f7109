package dev.quadrille.plot.scene;

/**
 * The direction of an orthographic view, with matplotlib's conventions.
 *
 * @param azimuth the angle of the viewer in the xy plane, in degrees counterclockwise from the positive x axis
 * @param elevation the angle of the viewer above the xy plane, in degrees
 */
public record Camera(double azimuth, double elevation) {
    public static final Camera DEFAULT = new Camera(-60, 30);

    Vector3 computeRight() {
        return new Vector3(-Math.sin(Math.toRadians(azimuth)), Math.cos(Math.toRadians(azimuth)), 0);
    }

    Vector3 computeTowardViewer() {
        double horizontal = Math.cos(Math.toRadians(elevation));
        return new Vector3(
                horizontal * Math.cos(Math.toRadians(azimuth)),
                horizontal * Math.sin(Math.toRadians(azimuth)),
                Math.sin(Math.toRadians(elevation)));
    }
}
