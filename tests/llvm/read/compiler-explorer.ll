; Names are demangled, in quotes or not. Declarations, attributes, metadata and the layout are gone.
%struct.Shape = type { i32, i64 }

@vtable for Shape = linkonce_odr constant { [3 x ptr] } zeroinitializer

define dso_local noundef i64 @total(std::vector<Shape, std::allocator<Shape>> const&, int)(ptr noundef nonnull align 8 dereferenceable(24) %shapes, i32 noundef %n) {
entry:
  %ready = load atomic i8, ptr @guard variable for total(int)::cache acquire, align 8
  %shape = call noundef ptr @std::vector<Shape, std::allocator<Shape>>::operator[](unsigned long) const(ptr %shapes, i64 1)
  %area = getelementptr inbounds %struct.Shape, ptr %shape, i32 %n, i32 1
  store ptr @vtable for Shape, ptr %shape, align 8
  %less = call i1 @operator<(Shape const&, Shape const&)(ptr %shape, ptr %shape)
  br i1 %less, label %int add<int>(int, int).exit, label %Shape::area() const.exit

int add<int>(int, int).exit:
  br label %Shape::area() const.exit

Shape::area() const.exit:
  %r = phi i64 [ 0, %entry ], [ 1, %int add<int>(int, int).exit ]
  ret i64 %r
}

define void @"Shape::~Shape()"(ptr %this) {
  call void @"operator delete(void*)"(ptr %this)
  ret void
}

define i32 @example::square(i32 %x) unnamed_addr {
start:
  %y = call i32 @core::num::<impl i32>::pow(i32 %x, i32 2)
  ret i32 %y
}
