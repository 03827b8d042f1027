! REQUIRES: flang
! RUN: %fresh && flang-new -O2 %plugin %s -o app && ./app && %dump | FileCheck %s
! CHECK: main visits=1 {{.*}} heap_bytes=40000{{$}}
! CHECK: main->fields::churn {{.*}} heap_bytes=0{{$}}
! CHECK: main->fields::make {{.*}} heap_bytes=888000{{$}}

module fields
  real(8), allocatable :: plain(:, :), checked(:)
  real(8), pointer :: pointed(:)
  real(8) :: fixed(5000)
contains
  subroutine churn(n)
    do i = 1, n
      allocate(checked(100 * i), stat=k)
      allocate(pointed(100 * i))
      deallocate(checked, stat=k)
      deallocate(pointed)
    end do
  end subroutine

  subroutine make(n)
    allocate(plain(n, 1000), pointed(10 * n))
    allocate(checked(100 * n), stat=k)
    do i = 1, n
      plain(i, 1) = fixed(i)
    end do
  end subroutine
end module

program heap
  use fields
  call churn(10 + command_argument_count())
  call make(100 + command_argument_count())
end program
