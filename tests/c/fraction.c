x = 0.5;
y = 2.0;
y -= -0.25;
double z;
z = 0.5;
