Files.writeString(Path.of("birds.csv"), "species,bill,mass\nAdelie,39.1,3750\nGentoo,46.1,NA\n");
var birds = load("birds.csv");                   // the numeric columns, with their names
var table = readTable("birds.csv");              // a Tablesaw table, with the text columns too
save(birds, "birds.npy");
saveAll(Map.of("w", randn(3, 2), "b", zeros(1, 2)), "model.npz");
var weights = load("model.npz", "w");
saveImage(rand(64, 64), "noise.png");
var pixels = loadImage("noise.png").gray();

Files.writeString(Path.of("co2.csv"), "Monthly means\nmonth,ppm\n1,315.7\n2,-9.99\n");
var co2 = load("co2.csv", csv().skipRows(1).missing("-9.99"));
